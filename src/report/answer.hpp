// What a report opens with.
#pragma once

#include <string>
#include <vector>

#include "report/grid.hpp"
#include "report/summary.hpp"

namespace dmebench::report {

/// The best algorithm for each load and N, with its measure and figure.
Grid winners_grid(const Section& section);
/// A sentence for each load along which N varies, and for each N at which the load changes the winner.
std::vector<std::string> winner_changes(const Section& section);

}  // namespace dmebench::report
