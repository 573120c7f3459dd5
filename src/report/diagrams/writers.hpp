#pragma once

#include <string>

#include "report/diagrams/diagram.hpp"
#include "report/diagrams/timeline.hpp"

namespace dmebench::diagrams {

/// With its title, legend and panels.
std::string slide_svg(const Diagram& diagram, const Timeline& timeline);
/// One file that needs no other.
std::string stepping_page(const Diagram& diagram, const Timeline& timeline);
/// The Trace Event format, which Perfetto reads.
std::string perfetto_json(const Diagram& diagram, const Timeline& timeline);

}  // namespace dmebench::diagrams
