// Tables with one algorithm a row, and one figure across several conditions.
#pragma once

#include <span>
#include <vector>

#include "report/grid.hpp"
#include "report/summary.hpp"

namespace dmebench::report {

/// Algorithm against N.
Grid matrix_against_sites(const Section& section, Cell (*cell_of)(const Row&));
/// Algorithm against fault, for each group of at least `least_faults` sections that differ in nothing else.
std::vector<Grid> fault_matrices(std::span<const Section> sections, std::size_t least_faults);

}  // namespace dmebench::report
