// The page holds each step as an item of a list, with the sites' new states inside it. Its script only shows them.
#include <fmt/format.h>

#include "report/diagrams/space_time.hpp"
#include "report/diagrams/writers.hpp"
#include "report/escape.hpp"

namespace dmebench::diagrams {
namespace {

constexpr std::string_view kPage =
#include "assets/trace_page.html.inc"
    ;
constexpr std::string_view kStyle =
#include "assets/trace_page.css.inc"
    ;
constexpr std::string_view kScript =
#include "assets/trace_page.js.inc"
    ;

std::string site_update(const Moment& moment) {
  std::string fields;
  for (const Field& field : moment.event->state) {
    fields +=
        fmt::format(R"(<data value="{}">{}</data>)", report::escape_html(field.name), report::escape_html(field.value));
  }
  const std::string activity = describe(moment.activity);
  return fmt::format(R"(<span hidden data-site="{}" data-activity="{}" data-doing="{}">{}</span>)", moment.event->site,
                     activity, moment.activity == Activity::inside ? "critical section" : activity, fields);
}

std::string step_list(const Diagram& diagram, const Timeline& timeline, const Columns& columns) {
  std::vector<std::string> words(columns.x.size());
  std::vector<std::string> updates(columns.x.size());
  words[0] = "The beginning";
  for (const Moment& moment : timeline.moments) {
    const TraceEvent& event = *moment.event;
    if (event.kind != EventKind::send || !event.state.empty()) updates[moment.step] += site_update(moment);
    if (event.kind == EventKind::start) continue;
    std::string& sentence = words[moment.step];
    if (!sentence.empty()) sentence += "; ";
    else
      sentence = fmt::format("{}site {}{} ", diagram.timed ? axis_time(moment.time) + ": " : "", event.site,
                             event.kind == EventKind::note ? ":" : "");
    sentence += event_in_words(event);
  }
  std::string list;
  for (std::size_t step = 0; step < words.size(); ++step) {
    list += fmt::format("<li data-x=\"{:.1f}\">{}{}</li>\n", columns.x[step], report::escape_html(words[step]),
                        updates[step]);
  }
  return list;
}

}  // namespace

std::string stepping_page(const Diagram& diagram, const Timeline& timeline) {
  const Columns columns = lay_out_columns(timeline, diagram.sites);
  std::string panels;
  for (const Panel& panel : diagram.panels) {
    panels += fmt::format("<section><h2>{}</h2>{}</section>\n", report::escape_html(panel.title), panel.svg);
  }
  return fmt::format(fmt::runtime(kPage), fmt::arg("title", report::escape_html(diagram.title())),
                     fmt::arg("style", kStyle), fmt::arg("summary", report::escape_html(diagram.summary())),
                     fmt::arg("failure", report::escape_html(diagram.failure)),
                     fmt::arg("names", draw_site_names(diagram.sites).svg("The sites")),
                     fmt::arg("picture", draw_space_time(diagram, timeline, columns).svg("Space-time diagram")),
                     fmt::arg("legend", draw_legend(diagram, timeline).svg("Legend")), fmt::arg("sites", diagram.sites),
                     fmt::arg("steps", step_list(diagram, timeline, columns)), fmt::arg("panels", panels),
                     fmt::arg("script", kScript));
}

}  // namespace dmebench::diagrams
