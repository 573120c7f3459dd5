// What the cells and rows of a table of latencies hold.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "input/table.hpp"

namespace dmebench::inline experiment {

using TableRows = std::span<const input::TableRow>;
using Words = std::set<std::string>;

inline constexpr std::size_t kTitlesSearched = 200;

/// A name without its case, markup or extra spaces.
std::string place_key(std::string_view name);
/// The cell's figure, with either decimal mark and with or without "ms".
std::optional<double> figure_in(std::string_view cell);
/// Empty, or a mark such as "-" or "n/a".
bool is_blank(std::string_view cell);
/// A row or column that a spreadsheet adds, which has figures but is no place.
bool is_summary(std::string_view name);
bool is_figure(std::string_view cell);
bool is_name(std::string_view cell);
bool is_whole(std::string_view cell);

std::size_t width_of(TableRows rows);
/// Says whether these are the whole numbers from 0, or from 1, with no gap.
bool count_up(const Words& labels);
/// The rows above the body, but of the header only the cells that are not places.
std::vector<input::TableRow> captions_above(TableRows rows, std::size_t body,
                                            std::optional<std::vector<std::string>> of_header);
/// Where the rows start that have figures, and names in their first `named` cells at most. Notes may follow them.
std::pair<std::size_t, TableRows> rows_of_figures(TableRows rows, std::size_t named);

}  // namespace dmebench::inline experiment
