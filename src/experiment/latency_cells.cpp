#include "experiment/latency_cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "input/printed_table.hpp"

namespace dmebench::inline experiment {

std::string place_key(std::string_view name) {
  return fmt::to_string(fmt::join(split(lower_case(input::without_markup(name)), " "), " "));
}

std::optional<double> figure_in(std::string_view cell) {
  std::string text = lower_case(input::without_markup(cell));
  if (text.ends_with("ms")) text.resize(text.size() - 2);
  std::ranges::replace(text, ',', '.');
  return to_number(text);
}

bool is_blank(std::string_view cell) {
  static const Words kBlanks{"", "-", "--", "\u2013", "\u2014", "n/a", "na", "#n/a", "nan", "null"};
  return kBlanks.contains(lower_case(cell));
}

bool is_summary(std::string_view name) {
  static const Words kSummaries{"total",  "grand total", "sum", "average", "avg",    "mean",
                                "median", "min",         "max", "minimum", "maximum"};
  return kSummaries.contains(place_key(name));
}

bool is_figure(std::string_view cell) { return figure_in(cell).has_value(); }

bool is_name(std::string_view cell) { return !is_figure(cell) && !is_blank(cell); }

bool is_whole(std::string_view cell) { return !cell.empty() && cell.find_first_not_of("0123456789") == cell.npos; }

std::size_t width_of(TableRows rows) {
  std::size_t width = 0;
  for (const input::TableRow& row : rows) width = std::max(width, row.cells.size());
  return width;
}

bool count_up(const Words& labels) {
  const std::size_t first = labels.contains("0") ? 0 : 1;
  for (std::size_t label = first; label < first + labels.size(); ++label) {
    if (!labels.contains(std::to_string(label))) return false;
  }
  return true;
}

std::vector<input::TableRow> captions_above(TableRows rows, std::size_t body,
                                            std::optional<std::vector<std::string>> of_header) {
  std::vector<input::TableRow> captions(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(body));
  if (of_header) captions.back().cells = std::move(*of_header);
  return captions;
}

std::pair<std::size_t, TableRows> rows_of_figures(TableRows rows, std::size_t named) {
  const auto fits = [&](const input::TableRow& row) {
    const auto rest = std::span(row.cells).subspan(std::min(named, row.cells.size()));
    return std::ranges::any_of(rest, is_figure) && std::ranges::none_of(rest, is_name);
  };
  const auto is_text = [](const input::TableRow& row) {
    return std::ranges::count_if(row.cells, is_figure) <= std::ranges::count_if(row.cells, is_name);
  };
  auto first = std::ranges::find_if(rows, fits);
  while (named > 0 && rows.end() - first > 1 && first->cells.size() <= 2 && first[1].cells.size() > 2) ++first;
  const auto end = std::find_if_not(first, rows.end(), fits);
  const bool alone = std::all_of(rows.begin(), first, is_text) &&
                     std::all_of(end, rows.end(),
                                 [](const input::TableRow& row) { return std::ranges::none_of(row.cells, is_figure); });
  return {first - rows.begin(), alone ? TableRows(first, end) : TableRows()};
}

}  // namespace dmebench::inline experiment
