#include "input/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/printed_table.hpp"

namespace dmebench::input {
namespace {

/// The line without its quoted parts, and without the blanks that pad a comma, a semicolon or its ends.
std::string skeleton(std::string_view line) {
  std::string bare;
  bool quoted = false;
  for (const char letter : trim(line)) {
    if (letter == '"') quoted = !quoted;
    if (quoted || letter == ' ') continue;
    if (letter == '\t' && (bare.ends_with(',') || bare.ends_with(';'))) continue;
    while ((letter == ',' || letter == ';') && bare.ends_with('\t')) bare.pop_back();
    bare += letter;
  }
  return bare;
}

/// Commas also turn up in titles and as decimal marks, so a tab or semicolon on most lines outranks them.
char find_separator(std::string_view text) {
  constexpr std::size_t kSample = 1 << 16;
  std::vector<std::string> lines;
  for (const std::string& line : split(text.substr(0, kSample), "\n")) {
    if (!line.starts_with('#')) lines.push_back(skeleton(line));
  }
  const auto lines_with = [&](char mark) {
    return std::ranges::count_if(lines, [&](const std::string& line) { return line.find(mark) != std::string::npos; });
  };
  const char rival = lines_with('\t') >= lines_with(';') ? '\t' : ';';
  const auto commas = lines_with(',');
  const auto bars = lines_with('|');  // psql's unaligned output, whose arrays have commas
  if (2 * bars >= std::ssize(lines) && bars > std::max(commas, lines_with(rival))) return '|';
  if (lines_with(rival) > (commas == 0 ? 0 : std::max<std::ptrdiff_t>(1, commas / 2))) return rival;
  const bool only_in_title = commas == 1 && lines.size() > 3 && lines.front().find(',') != std::string::npos;
  return commas > 0 && !only_in_title ? ',' : ' ';
}

std::size_t count_rows(std::string_view text) {
  std::size_t rows = 0;
  char before = '\n';
  for (const char letter : text)
    rows += std::exchange(before, letter) == '\n' && letter != '\n' && letter != '#' ? 1 : 0;
  return rows;
}

class RowParser {
 public:
  RowParser(std::string_view name, std::string_view text, char separator)
      : name_(name), rest_(text), separator_(separator) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view next_line() const { return trim(rest_.substr(0, rest_.find('\n'))); }

  TableRow next() {
    TableRow row{.line = line_};
    skip_padding();
    if (rest_.starts_with('#')) skip_comment();
    else row.cells.push_back(cell());
    while (!rest_.empty() && take_letter() != '\n') {
      if (row.cells.size() == limits::kTableColumns) {
        throw InputError("{}:{}: the row has more cells than the limit of {}", name_, row.line, limits::kTableColumns);
      }
      row.cells.push_back(cell());
    }
    ++line_;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
  }

 private:
  char take_letter() {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }
  std::string_view take_until(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void skip_padding() {
    while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) take_letter();
  }

  /// A row whose first cell is a spreadsheet's error, or a name such as #3, looks like a comment, and must not vanish
  /// as one.
  void skip_comment() {
    constexpr std::array<std::string_view, 7> kErrors{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                                      "#NUM!",   "#REF!", "#VALUE!"};
    const std::string_view line = take_until("\n");
    const std::string_view first = trim(line.substr(0, line.find(separator_)));
    if (std::ranges::count(kErrors, first) > 0) {
      throw InputError("{}:{}: the row starts with the spreadsheet error {}", name_, line_, first);
    }
    if (separator_ != ' ' && first != line && first.find_first_not_of("0123456789", 1) == std::string_view::npos &&
        first.size() > 1) {
      throw InputError("{}:{}: '{}' may be a name or start a comment; put it in quotes, or a space after the #", name_,
                       line_, first);
    }
  }

  std::string cell() {
    skip_padding();
    const std::size_t opened_on = line_;
    std::string text;
    for (bool first = true; rest_.starts_with('"'); first = false) {  // a doubled quote closes and opens again
      if (!first) text += '"';
      take_letter();
      const std::string_view quoted = take_until("\"");
      if (rest_.empty()) throw InputError("{}:{}: a quote is opened and never closed", name_, opened_on);
      take_letter();
      line_ += std::ranges::count(quoted, '\n');
      text += quoted;
    }
    text += take_until(std::string{separator_, '\n'});
    return std::string(trim(text));
  }

  std::string_view name_;
  std::string_view rest_;
  char separator_;
  std::size_t line_ = 1;
};

/// "mysql> SELECT ..." or "shop=# SELECT ..." as a terminal shows it, or the dashes above a query that mysql echoes.
bool starts_query(const TableRow& row) {
  const std::string_view word = row.cell(0).substr(0, row.cell(0).find(' '));
  return word.ends_with('>') || word.ends_with('#') || word.starts_with("---") || word == "MariaDB" || word == "MySQL";
}

std::ptrdiff_t count_columns(const TableRow& row, std::string_view name) {
  return std::ranges::count(row.cells, column_key(name), column_key);
}

}  // namespace

std::string column_key(std::string_view heading) {
  std::string key = lower_case(heading);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return key;
}

SiteId parse_site_cell(std::string_view cell, std::string_view where, SiteId sites) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);  // as data frames write a column that has gaps
  return static_cast<SiteId>(parse_count(cell, where, 0, sites - 1));
}

Table::Table(const std::filesystem::path& path, std::size_t most_rows)
    : Table(file_name(path), read_text_file(path), most_rows) {}

Table::Table(std::string name, std::string_view text, std::size_t most_rows) : name_(std::move(name)) {
  // Rows take many times the memory of their text, so they are counted before they are built.
  constexpr std::size_t kRowsOfTitles = 100;
  if (count_rows(text) > most_rows + kRowsOfTitles) {
    throw InputError("{}: the file has more rows than the limit of {}", name_, most_rows);
  }
  if (has_printed_table(text)) rows_ = printed_rows(name_, text);
  else read_separated(text);
  if (rows_.empty()) throw InputError("{}: the file has no rows", name_);
}

void Table::read_separated(std::string_view text) {
  separator_ = find_separator(text);
  int footers = 0;
  for (RowParser parser(name_, text, separator_); !parser.at_end();) {
    const std::string_view line = parser.next_line();
    TableRow row = parser.next();
    if (rows_.empty() && line.starts_with('#')) comments_.push_back({row.line, {std::string(line)}});
    if (const std::optional<std::size_t> count = footer_count(line)) {
      is_empty_result_ = ++footers == 1 && count == 0 && (rows_.empty() || starts_query(rows_.front()));
      if (!rows_.empty()) continue;
    }
    if (!row.cells.empty() && !line.starts_with("```")) rows_.push_back(std::move(row));
  }
}

bool Table::try_header(const std::vector<std::string>& required) {
  const auto header = std::ranges::find_if(rows_, [&](const TableRow& row) {
    return std::ranges::all_of(required, [&](const std::string& name) { return count_columns(row, name) > 0; });
  });
  if (header == rows_.end()) return false;
  header_ = std::move(*header);
  columns_by_key_.clear();
  for (std::size_t at = 0; at < header_.cells.size(); ++at) columns_by_key_.emplace(column_key(header_.cells[at]), at);
  rows_.erase(rows_.begin(), header + 1);
  // Files that were joined end to end repeat their header.
  bool in_other_table = false;
  for (TableRow& row : rows_) {
    if (row.is_header) in_other_table = row.cells != header_.cells;
    if (in_other_table || row.cells == header_.cells) row.cells.clear();
  }
  std::erase_if(rows_, [](const TableRow& row) { return row.cells.empty(); });
  for (const std::string& name : required) std::ignore = column(name);
  return true;
}

void Table::use_header(const std::vector<std::string>& required) {
  if (try_header(required)) return;
  const auto names_in = [&](const TableRow& row) {
    return std::ranges::count_if(required, [&](const std::string& name) { return count_columns(row, name) > 0; });
  };
  const TableRow& nearest = *std::ranges::max_element(rows_, {}, names_in);
  const auto missing =
      std::ranges::find_if(required, [&](const std::string& name) { return count_columns(nearest, name) == 0; });
  throw InputError("{}: the column '{}' is missing; the header must name {}", where(nearest), *missing,
                   fmt::join(required, ", "));
}

std::optional<std::size_t> Table::column(std::string_view name) const {
  const auto [match, end] = columns_by_key_.equal_range(column_key(name));
  if (match == end) return std::nullopt;
  if (std::next(match) != end) throw InputError("{}: there are two '{}' columns", where(header_), name);
  return match->second;
}

std::string Table::where(const TableRow& row) const { return fmt::format("{}:{}", name_, row.line); }

}  // namespace dmebench::input
