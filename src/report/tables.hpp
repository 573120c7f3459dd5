#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "report/grid.hpp"
#include "report/summary.hpp"
#include "results/record.hpp"

namespace dmebench::report {

enum class Format : std::uint8_t { table, csv, markdown, latex, json };

/// The value of --format.
Format parse_format(std::string_view name);

struct TableOptions {
  Format format = Format::table;
  /// Shows delays as multiples of the measured time of one bare message.
  bool in_message_times = false;
};

/// One row a point, with medians over its repetitions. Unlike settings never share a row.
std::string format_results(std::span<const ResultSet> results, const Schemas& schemas, const TableOptions& options);
/// The same from rows that are already made, in any format but JSON.
std::string format_sections(std::span<const Section> sections, const TableOptions& options);
/// As a table, Markdown or LaTeX.
std::string format_grid(Grid grid, Format format);

/// One header and a row for each point, with every figure that any of them has.
std::string sections_csv(std::span<const Section> sections, bool in_message_times);

}  // namespace dmebench::report
