// Searches over a list of wait-for edges, for detectors. None recurses, so a chain may be of any length.
#pragma once

#include <span>
#include <vector>

#include "dmebench/transaction.hpp"

namespace dmebench {

/// Each member waits for the next, and the last for the first. The first is the victim.
using Cycle = std::vector<Wait>;

/// Turns the cycle so that its best victim comes first.
Cycle victim_first(Cycle cycle);

/// Cycles whose victims differ, and leave no cycle once they are all gone.
std::vector<Cycle> find_cycles(std::vector<Edge> edges);

/// The edges that lie on a path to one of `ends`.
std::vector<Edge> edges_leading_to(std::vector<Edge> edges, std::vector<Attempt> ends);
/// The edges that lie on a path from one of `starts`.
std::vector<Edge> edges_leading_from(std::vector<Edge> edges, std::vector<Attempt> starts);

}  // namespace dmebench
