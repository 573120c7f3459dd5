#pragma once

#include "report/diagrams/diagram.hpp"

namespace dmebench::diagrams {

/// Draws the nodes round a circle, with the deadlock and the victim marked.
Panel draw_graph(const NamedGraph& graph);

}  // namespace dmebench::diagrams
