// Space-time diagrams: a line for each site, and an arrow for each message.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment/trace.hpp"

namespace dmebench::diagrams {

/// Another picture to show under the diagram, such as a wait-for graph. Perfetto's format has no place for it.
struct Panel {
  std::string title;
  /// An <svg> element of this size. It goes in as it is, so any text in it must be escaped already.
  std::string svg;
  double width = 0;
  double height = 0;
};

struct Diagram {
  std::string algorithm;
  /// What is wrong with the algorithm, if it is flawed on purpose.
  std::string flaw;
  /// Where the events come from: "simulated, high load".
  std::string source;
  /// What went wrong in this run, if anything did.
  std::string failure;
  SiteId sites = 0;
  TraceEvents events;
  /// False if the events' times only give their order.
  bool timed = true;
  std::vector<Panel> panels;

  /// The algorithm, and its flaw.
  [[nodiscard]] std::string title() const;
  /// "3 sites, 12 messages; simulated, high load"
  [[nodiscard]] std::string summary() const;
};

enum class DiagramFormat : std::uint8_t { html, svg, perfetto };

/// "1 0 2", cut short if it is long.
std::string order_of_entry(const Diagram& diagram);

/// By the file's extension. An InputError if it is none of .html, .svg and .json.
DiagramFormat diagram_format(const std::filesystem::path& path);
/// The whole file. An InputError if there are too many events to draw.
std::string draw_diagram(const Diagram& diagram, DiagramFormat format);

}  // namespace dmebench::diagrams
