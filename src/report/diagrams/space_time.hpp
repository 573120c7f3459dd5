// The picture that the slide and the page share.
#pragma once

#include <string>

#include "report/diagrams/diagram.hpp"
#include "report/diagrams/geometry.hpp"

namespace dmebench::diagrams {

/// SVG elements, and the size of the box at the origin that they fill.
struct Drawing {
  std::string elements;
  double width = 0;
  double height = 0;

  /// As an <svg> element. `title` is for those who cannot see it.
  [[nodiscard]] std::string svg(std::string_view title) const;
};

/// Marks and arrows carry their step as `data-step`.
Drawing draw_space_time(const Diagram& diagram, const Timeline& timeline, const Columns& columns);
Drawing draw_site_names(SiteId sites);
/// It explains only what the diagram has.
Drawing draw_legend(const Diagram& diagram, const Timeline& timeline);

/// "12.5 µs"
std::string axis_time(Duration time);

}  // namespace dmebench::diagrams
