// Where a table of latencies has its names and its figures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/table.hpp"

namespace dmebench::inline experiment {

struct LatencyLayout {
  /// The rows above this one are titles and the header.
  std::size_t first_row = 0;
  /// The column that names each row's source. With none, the rows are in the order of the columns.
  std::optional<std::size_t> sources;

  /// A matrix's headings, as far as its last column. Those of columns that are not places are empty.
  std::vector<std::string> headings;
  /// A list's other two columns.
  std::optional<std::size_t> destinations;
  std::size_t figures = 0;

  /// The titles, and the heading that says what the figures are.
  std::vector<input::TableRow> captions;
  /// "a matrix with no labels"
  std::string description;
};

/// An InputError if no layout fits the table, or two do.
LatencyLayout find_layout(const input::Table& table);

}  // namespace dmebench::inline experiment
