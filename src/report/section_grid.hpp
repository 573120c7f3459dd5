#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/grid.hpp"
#include "report/schema.hpp"
#include "report/summary.hpp"

namespace dmebench::report {

/// The section's usual table, with its title and notes.
Grid section_grid(const Section& section, bool in_message_times);
/// Just these columns, with no title or notes. A name that ends in '?' is an optional column.
Grid figure_grid(const Section& section, const std::vector<std::string_view>& names, bool in_message_times = false);
/// One figure with its unit, such as "12.5 ms ±3%".
Cell figure_with_unit(const Row& row, const Column& column);

}  // namespace dmebench::report
