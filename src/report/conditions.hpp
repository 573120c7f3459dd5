// What the MPI engine records of the machine that a row was measured on.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/summary.hpp"

namespace dmebench::report {

/// How a point's sites sat on their machines. Repetitions that differ in one are not pooled or compared.
inline constexpr std::array<std::string_view, 6> kPlacementFigures{"hosts",         "oversubscribed", "bound_cores",
                                                                   "bound_threads", "slow_cores",     "numa_nodes"};

/// Whether other programs took the sites' cores in enough repetitions to move the row's figures.
bool disturbed(const Row& row);

/// Names the disturbed rows, if there are any.
void note_disturbance(std::span<const Row* const> rows, std::vector<std::string>& notes);

}  // namespace dmebench::report
