#include "experiment/latency_layout.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/error.hpp"
#include "experiment/latency_list.hpp"

namespace dmebench::inline experiment {
namespace {

using input::Table;
using input::TableRow;

[[noreturn]] void refuse_unclear_corner(const Table& table, TableRows body, std::string_view advice) {
  throw InputError("{}: this row could name {} places, or be the first of {} with no labels; {}",
                   table.where(body.front()), body.size() - 1, body.size(), advice);
}

/// A first row and column of 0, 1, 2 may be the times of a line of places. If the others are further apart than their
/// way through the first, those are more likely labels round a corner of 0.
void require_no_hidden_labels(const Table& table, TableRows body) {
  bool has_detour = false;
  for (std::size_t place = 0; place < body.size(); ++place) {
    if (body[0].cell(place) != std::to_string(place) || body[place].cell(0) != std::to_string(place)) return;
    for (std::size_t other = 0; other < place; ++other) {
      has_detour = has_detour || figure_in(body[place].cell(other)) > static_cast<double>(place + other);
    }
  }
  if (has_detour) refuse_unclear_corner(table, body, "write a word in its corner if it is a header, or add labels");
}

bool has_empty_diagonal(TableRows body, std::size_t first_column, bool or_zero) {
  return std::ranges::all_of(body, [&](const TableRow& row) {
    const std::string_view cell = row.cell(first_column + (&row - body.data()));
    return is_blank(cell) || (or_zero && figure_in(cell) == 0);
  });
}

/// A triangle shows where its rows start only if its diagonal is there.
bool is_square(TableRows body, std::size_t first_column) {
  const std::size_t width = first_column + body.size();
  const bool full = std::ranges::all_of(body, [&](const TableRow& row) { return row.cells.size() == width; });
  return body.size() > 1 && width_of(body) == width && (full || has_empty_diagonal(body, first_column, true));
}

/// Nothing but figures, under titles or under the places' names.
std::optional<LatencyLayout> bare_figures(const Table& table) {
  const TableRows rows = table.rows();
  const auto [start, body] = rows_of_figures(rows, 0);
  if (body.empty()) return std::nullopt;
  if (is_numbered_list(table, body)) return bare_list(rows, start);
  if (!is_square(body, 0)) return std::nullopt;
  require_no_hidden_labels(table, body);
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
  const TableRows rows = table.rows();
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
std::size_t count_matches(TableRows rows, std::size_t header, std::size_t corner,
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
std::vector<std::string> place_headings(const TableRow& header, TableRows body, std::size_t corner) {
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

/// An upper triangle that has lost its empty cells, as one with spaces between does, starts each row at its diagonal.
void require_cells_in_place(const Table& table, TableRows matrix, std::size_t corner) {
  const std::size_t width = matrix.front().cells.size();
  if (width < corner + 4 || matrix.size() < 4) return;
  for (std::size_t row = 1; row < std::min(matrix.size(), width - corner); ++row) {
    if (matrix[row].cells.size() + row != width + 1 || figure_in(matrix[row].cell(corner + 1)) != 0) return;
  }
  throw InputError("{}: this row could start at the first column or at its own; write - in the cells that are empty",
                   table.where(matrix[2]));
}

/// Titles and extra columns may come first, so the corner is where most headings are also the names of rows.
std::optional<LatencyLayout> labelled_matrix(const Table& table) {
  constexpr std::size_t kColumnsSearched = 4;
  const TableRows rows = table.rows();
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
    require_cells_in_place(table, rows.subspan(header), corner);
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
    const TableRows body = TableRows(table.rows()).subspan(bare->first_row, bare->headings.size());
    if (count_up(labels) || !has_empty_diagonal(body, 0, false)) return *labelled;
    refuse_unclear_corner(table, body, "write a word in its empty corner if it is a header, or 0 if it is not");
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

}  // namespace dmebench::inline experiment
