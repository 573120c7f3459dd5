#include "report/diagrams/diagram.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "report/diagrams/writers.hpp"

namespace dmebench::diagrams {

std::string Diagram::title() const { return algorithm + (flaw.empty() ? "" : " (flawed on purpose: " + flaw + ")"); }

std::string Diagram::summary() const {
  const auto messages = std::ranges::count(events, EventKind::send, &TraceEvent::kind);
  return fmt::format("{} site{}, {} message{}; {}", sites, sites == 1 ? "" : "s", messages, messages == 1 ? "" : "s",
                     source);
}

std::string order_of_entry(const Diagram& diagram) {
  constexpr std::size_t kLongest = 100;
  std::string order;
  for (const Moment& moment : order_by_cause(diagram.events, diagram.sites).moments) {
    if (moment.event->kind != EventKind::enter) continue;
    if (order.size() > kLongest) return order + " ...";
    order += fmt::format("{}{}", order.empty() ? "" : " ", moment.event->site);
  }
  return order;
}

DiagramFormat diagram_format(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".html") return DiagramFormat::html;
  if (extension == ".svg") return DiagramFormat::svg;
  if (extension == ".json") return DiagramFormat::perfetto;
  throw InputError("{}: a diagram's name must end in .html, .svg or .json", path.string());
}

std::string draw_diagram(const Diagram& diagram, DiagramFormat format) {
  if (diagram.events.size() > limits::kDrawnEvents) {
    throw InputError("the run has {} events, and a diagram holds at most {}; trace a shorter one",
                     diagram.events.size(), limits::kDrawnEvents);
  }
  const Timeline timeline = order_by_cause(diagram.events, diagram.sites);
  if (format == DiagramFormat::perfetto) return perfetto_json(diagram, timeline);
  return format == DiagramFormat::svg ? slide_svg(diagram, timeline) : stepping_page(diagram, timeline);
}

}  // namespace dmebench::diagrams
