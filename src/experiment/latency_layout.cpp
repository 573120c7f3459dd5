#include "experiment/latency_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/printed_table.hpp"

namespace dmebench::inline experiment {
namespace {

using input::Table;
using input::TableRow;
using Rows = std::span<const TableRow>;
using Words = std::set<std::string>;

constexpr std::size_t kTitlesSearched = 200;

bool is_figure(std::string_view cell) { return figure_in(cell).has_value(); }
bool is_name(std::string_view cell) { return !is_figure(cell) && !is_blank(cell); }
bool is_whole(std::string_view cell) { return !cell.empty() && cell.find_first_not_of("0123456789") == cell.npos; }

std::size_t width_of(Rows rows) {
  std::size_t width = 0;
  for (const TableRow& row : rows) width = std::max(width, row.cells.size());
  return width;
}

/// Says whether these are the whole numbers from 0, or from 1, with no gap.
bool count_up(const Words& labels) {
  const std::size_t first = labels.contains("0") ? 0 : 1;
  for (std::size_t label = first; label < first + labels.size(); ++label) {
    if (!labels.contains(std::to_string(label))) return false;
  }
  return true;
}

/// The rows above the body, but of the header only the cells that are not places.
std::vector<TableRow> captions_above(Rows rows, std::size_t body, std::optional<std::vector<std::string>> of_header) {
  std::vector<TableRow> captions(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(body));
  if (of_header) captions.back().cells = std::move(*of_header);
  return captions;
}

bool has_word(std::string_view heading, const Words& words) {
  return std::ranges::any_of(split(lower_case(heading), " _-./()[]"),
                             [&](const std::string& word) { return words.contains(word); });
}

/// Of a list's columns of numbers, the one that is a typical latency.
std::size_t figure_column(const Table& table, std::size_t header_row, const LatencyLayout& list) {
  const TableRow& header = table.rows()[header_row];
  const Rows body = Rows(table.rows()).subspan(header_row + 1);
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < header.cells.size(); ++at) {
    if (at == list.sources || at == list.destinations || header.cells[at].empty()) continue;
    if (has_word(header.cells[at], {"bandwidth", "throughput", "mbps", "gbps", "distance", "km", "hop", "hops"}))
      continue;
    if (std::ranges::any_of(body, [&](const TableRow& row) { return is_figure(row.cell(at)); })) columns.push_back(at);
  }
  if (columns.empty()) throw InputError("{}: this list of pairs has no column of milliseconds", table.where(header));
  const auto prefer = [&](bool wanted, const Words& words) {
    std::vector<std::size_t> kept = columns;
    std::erase_if(kept, [&](std::size_t at) { return has_word(header.cells[at], words) != wanted; });
    if (!kept.empty()) columns = kept;
  };
  prefer(false, {"min", "max", "std", "stddev", "stdev", "mdev", "jitter", "loss"});
  prefer(true, {"rtt", "latency", "delay", "ping", "ms"});
  prefer(true, {"avg", "average", "mean"});
  prefer(true, {"median", "p50"});
  if (columns.size() == 1) return columns.front();
  throw InputError("{}: the latency could be '{}' or '{}'; keep one of those columns", table.where(header),
                   header.cells[columns[0]], header.cells[columns[1]]);
}

/// "from", "Source region" or "src_dc", but not the "from/to" in a matrix's corner.
std::optional<std::size_t> column_for(const TableRow& row, const Words& own, const Words& other) {
  const auto found = std::ranges::find_if(row.cells, [&](const std::string& cell) {
    return has_word(cell, own) && !has_word(cell, other) && split(cell, " _").size() <= 2;
  });
  return found == row.cells.end() ? std::nullopt : std::optional<std::size_t>(found - row.cells.begin());
}

/// A list whose header says which column is the source, and which the destination.
std::optional<LatencyLayout> headed_list(const Table& table) {
  static const Words kSources{"from", "source", "src", "origin", "sender"};
  static const Words kDestinations{"to", "destination", "dest", "dst", "target", "receiver"};
  const Rows rows = table.rows();
  for (std::size_t at = 0; at + 1 < std::min(rows.size(), kTitlesSearched); ++at) {
    LatencyLayout list{.first_row = at + 1,
                       .sources = column_for(rows[at], kSources, kDestinations),
                       .destinations = column_for(rows[at], kDestinations, kSources)};
    if (!list.sources || !list.destinations || rows[at + 1].cells.size() > rows[at].cells.size()) continue;
    // A title may say "from" and "to" as well, and a matrix may have a place called "target".
    if (table.separator() == ' ' && std::ranges::none_of(rows[at + 1].cells, is_figure)) continue;
    if (std::ranges::any_of(rows.subspan(at + 1), [&](const TableRow& row) {
          return row.cells != rows[at].cells && row.cell(0) == rows[at].cell(*list.destinations);
        })) {
      continue;
    }
    list.figures = figure_column(table, at, list);
    list.captions = captions_above(rows, at + 1, std::vector{rows[at].cells[list.figures]});
    list.description = fmt::format("a list of pairs, by its column '{}'", rows[at].cells[list.figures]);
    return list;
  }
  return std::nullopt;
}

/// Where the rows start that have figures, and names in their first `named` cells at most. Notes may follow them.
std::pair<std::size_t, Rows> rows_of_figures(Rows rows, std::size_t named) {
  const auto fits = [&](const TableRow& row) {
    const auto rest = std::span(row.cells).subspan(std::min(named, row.cells.size()));
    return std::ranges::any_of(rest, is_figure) && std::ranges::none_of(rest, is_name);
  };
  const auto is_text = [](const TableRow& row) {
    return std::ranges::count_if(row.cells, is_figure) <= std::ranges::count_if(row.cells, is_name);
  };
  auto first = std::ranges::find_if(rows, fits);
  while (named > 0 && rows.end() - first > 1 && first->cells.size() <= 2 && first[1].cells.size() > 2) ++first;
  const auto end = std::find_if_not(first, rows.end(), fits);
  const bool alone = std::all_of(rows.begin(), first, is_text) && std::all_of(end, rows.end(), [](const TableRow& row) {
                       return std::ranges::none_of(row.cells, is_figure);
                     });
  return {first - rows.begin(), alone ? Rows(first, end) : Rows()};
}

LatencyLayout bare_list(Rows rows, std::size_t body) {
  return {.first_row = body,
          .sources = 0,
          .destinations = 1,
          .figures = 2,
          .captions = captions_above(rows, body, {}),
          .description = "a list of pairs"};
}

/// Two names and a figure in each row, under any header or none.
std::optional<LatencyLayout> named_list(const Table& table) {
  const auto [start, body] = rows_of_figures(table.rows(), 2);
  const auto is_pair = [](const TableRow& row) {
    return row.cells.size() == 3 && is_name(row.cells[0]) && is_name(row.cells[1]);
  };
  if (body.empty() || !std::ranges::all_of(body, is_pair)) return std::nullopt;
  return bare_list(table.rows(), start);
}

bool could_be_numbered_pairs(Rows body) {
  Words ends;
  for (const TableRow& row : body) ends.insert({std::string(row.cell(0)), std::string(row.cell(1))});
  return std::ranges::all_of(body, [](const TableRow& row) { return row.cells.size() == 3; }) && count_up(ends);
}

bool has_empty_diagonal(Rows body, std::size_t first_column, bool or_zero) {
  return std::ranges::all_of(body, [&](const TableRow& row) {
    const std::string_view cell = row.cell(first_column + (&row - body.data()));
    return is_blank(cell) || (or_zero && figure_in(cell) == 0);
  });
}

/// A triangle shows where its rows start only if its diagonal is there.
bool is_square(Rows body, std::size_t first_column) {
  const std::size_t width = first_column + body.size();
  const bool full = std::ranges::all_of(body, [&](const TableRow& row) { return row.cells.size() == width; });
  return body.size() > 1 && width_of(body) == width && (full || has_empty_diagonal(body, first_column, true));
}

/// Nothing but figures, under titles or under the places' names.
std::optional<LatencyLayout> bare_figures(const Table& table) {
  const Rows rows = table.rows();
  const auto [start, body] = rows_of_figures(rows, 0);
  if (body.empty()) return std::nullopt;
  const bool under_numbers = body.size() == 4 && count_up({body[0].cells.begin(), body[0].cells.end()});
  if (could_be_numbered_pairs(body) && (body.size() != 3 || !has_empty_diagonal(body, 0, true))) {
    if (body.size() != 3 && !under_numbers) return bare_list(rows, start);
    throw InputError(
        "{}: this could be a matrix of 3 places, or a list of pairs; label the matrix's rows and columns, or put "
        "from,to,ms above the list",
        table.where(body.front()));
  }
  if (!is_square(body, 0)) return std::nullopt;
  LatencyLayout matrix{.first_row = start, .captions = captions_above(rows, start, {})};
  const std::size_t above = start == 0 ? 0 : rows[start - 1].cells.size();
  if (above == body.size() && std::ranges::all_of(rows[start - 1].cells, is_name)) {
    matrix.headings = rows[start - 1].cells;
    matrix.captions.pop_back();
    matrix.description = "a matrix whose rows are in the order of its columns";
    return matrix;
  }
  if (above > 2 && above >= body.size() && table.separator() != ' ') return std::nullopt;  // a header that does not fit
  for (std::size_t place = 0; place < body.size(); ++place) matrix.headings.push_back(std::to_string(place));
  matrix.description = "a matrix with no labels, whose places are numbered from 0";
  return matrix;
}

/// A square of figures with a name before each row, under no header or one that has no corner.
std::optional<LatencyLayout> named_rows(const Table& table) {
  const Rows rows = table.rows();
  const auto [start, body] = rows_of_figures(rows, 1);
  if (!is_square(body, 1)) return std::nullopt;
  LatencyLayout matrix{.first_row = start, .sources = 0, .headings = {""}, .captions = captions_above(rows, start, {})};
  for (const TableRow& row : body) matrix.headings.push_back(row.cells.front());
  const auto names = std::span(matrix.headings).subspan(1);
  if (start > 0 && std::ranges::is_permutation(rows[start - 1].cells, names, {}, place_key, place_key)) {
    std::ranges::copy(rows[start - 1].cells, names.begin());
    matrix.captions.pop_back();
    matrix.description = "a matrix";
    return matrix;
  }
  const bool under_header = start > 0 && rows[start - 1].cells.size() >= body.size();
  if (under_header || !std::ranges::all_of(names, is_name)) return std::nullopt;
  matrix.description = "a matrix whose columns are in the order of its rows";
  return matrix;
}

/// How many headings right of `corner` also name a later row.
std::size_t count_matches(Rows rows, std::size_t header, std::size_t corner,
                          const std::map<std::string, std::size_t>& last_row_named) {
  if (is_figure(rows[header].cell(corner))) return 0;
  Words matches;
  for (std::size_t column = corner + 1; column < rows[header].cells.size(); ++column) {
    const std::string& heading = rows[header].cells[column];
    if (is_figure(heading) && !is_whole(heading)) return 0;
    const auto named = last_row_named.find(place_key(heading));
    if (named != last_row_named.end() && named->second > header) matches.insert(named->first);
  }
  return matches.size();
}

/// The headings that are places. A column of notes has no row of its name and no figure.
std::vector<std::string> place_headings(const TableRow& header, Rows body, std::size_t corner) {
  Words sources;
  std::vector<bool> has_figure(header.cells.size());
  for (const TableRow& row : body) {
    sources.insert(place_key(row.cell(corner)));
    for (std::size_t column = 0; column < std::min(row.cells.size(), has_figure.size()); ++column) {
      if (is_figure(row.cells[column])) has_figure[column] = true;
    }
  }
  std::vector<std::string> headings = header.cells;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const bool is_place = has_figure[column] || sources.contains(place_key(headings[column]));
    if (column <= corner || !is_place || is_summary(headings[column])) headings[column].clear();
  }
  return headings;
}

/// Titles and extra columns may come first, so the corner is where most headings are also the names of rows.
std::optional<LatencyLayout> labelled_matrix(const Table& table) {
  constexpr std::size_t kColumnsSearched = 4;
  const Rows rows = table.rows();
  for (std::size_t corner = 0; corner < kColumnsSearched; ++corner) {
    std::map<std::string, std::size_t> last_row_named;
    for (std::size_t row = 0; row < rows.size(); ++row) last_row_named[place_key(rows[row].cell(corner))] = row;
    last_row_named.erase("");
    std::size_t header = 0;
    std::size_t most = 0;
    for (std::size_t row = 0; row < std::min(rows.size(), kTitlesSearched); ++row) {
      const std::size_t matches = count_matches(rows, row, corner, last_row_named);
      if (matches > most) std::tie(header, most) = std::pair(row, matches);
      // Neither a header nor a row of the matrix is a title.
      const auto figures = std::ranges::count_if(rows[row].cells, is_figure);
      if (rows[row].is_header || (figures > 1 && 2 * figures > std::ssize(rows[row].cells))) break;
    }
    if (most == 0) continue;
    std::vector<std::string> before_places = rows[header].cells;
    before_places.resize(corner + 1);
    return LatencyLayout{.first_row = header + 1,
                         .sources = corner,
                         .headings = place_headings(rows[header], rows.subspan(header + 1), corner),
                         .captions = captions_above(rows, header + 1, before_places),
                         .description = "a matrix"};
  }
  return std::nullopt;
}

void require_one_table(const Table& table) {
  const auto first = std::ranges::find_if(table.rows(), &TableRow::is_header);
  for (const TableRow& row : table.rows()) {
    if (!row.is_header || row.cells == first->cells) continue;
    throw InputError("{}: a second table starts here; keep one table in the file", table.where(row));
  }
}

}  // namespace

LatencyLayout find_layout(const Table& table) {
  require_one_table(table);
  if (auto list = headed_list(table)) return *list;
  if (auto list = named_list(table)) return *list;
  if (auto matrix = named_rows(table)) return *matrix;
  const std::optional<LatencyLayout> labelled = labelled_matrix(table);
  const std::optional<LatencyLayout> bare = bare_figures(table);
  if (labelled && bare) {
    // The corner is empty. That is the diagonal of a matrix with no labels only if the rest of it is empty too.
    const Words labels(labelled->headings.begin() + 1, labelled->headings.end());
    const Rows body = Rows(table.rows()).subspan(bare->first_row, bare->headings.size());
    if (count_up(labels) || !has_empty_diagonal(body, 0, false)) return *labelled;
    throw InputError(
        "{}: this row could name {} places, or be the first of {} with no labels; write a word in its empty corner if "
        "it is a header, or 0 if it is not",
        table.where(body.front()), body.size() - 1, body.size());
  }
  if (labelled || bare) return labelled ? *labelled : *bare;
  for (const TableRow& row : table.rows()) {
    const auto stray = std::ranges::find_if(row.cells, is_name);
    if (row.cells.size() < 3 || stray == row.cells.begin() || std::ranges::count_if(row.cells, is_name) != 1) continue;
    throw InputError("{}: '{}' is not a time in milliseconds", table.where(row), *stray);
  }
  throw InputError(
      "{}: no header names the same places as the rows; the file must be a matrix with such labels, a square of "
      "figures with none, or a list of pairs under from,to,ms",
      table.where(table.rows().front()));
}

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

}  // namespace dmebench::inline experiment
