#include "input/printed_table.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::input {
namespace {

constexpr auto kNone = std::string_view::npos;
using Lines = std::vector<std::string_view>;
using Cells = std::vector<std::string_view>;

/// With the ASCII form of psql's Unicode line style.
std::string with_ascii_rules(std::string_view original) {
  std::string text(original);
  if (text.find("─") == kNone) return text;
  boost::replace_all(text, "─", "-");
  boost::replace_all(text, "│", "|");
  for (const char* joint : {"┼", "┌", "┬", "┐", "├", "┤", "└", "┴", "┘", "↵"}) boost::replace_all(text, joint, "+");
  return text;
}

Lines lines_of(std::string_view text) {
  Lines lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size() + 1) {
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  }
  return lines;
}

bool has(std::string_view line, std::string_view part) { return line.find(part) != kNone; }

/// "----+----", "+----+----+" or "| --- | :-: |".
bool is_rule(std::string_view line) {
  return line.find_first_not_of("-+|:= \t") == kNone && (has(line, "-") || has(line, "==")) &&
         (has(line, "+") || has(line, "|"));
}

bool is_header_at(const Lines& lines, std::size_t at) {
  return at + 1 < lines.size() && has(lines[at], "|") && !is_rule(lines[at]) && is_rule(lines[at + 1]);
}

std::optional<std::size_t> leading_count(std::string_view& text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  text.remove_prefix(end - text.data());
  return error == std::errc{} ? std::optional(count) : std::nullopt;
}

/// The number in "-[ RECORD 2 ]---" or "*** 2. row ***".
std::optional<std::size_t> record_number(std::string_view line) {
  constexpr std::string_view kPsql = "[ RECORD ";
  line = trim(line);
  std::string_view rest = line.substr(std::min(line.find_first_not_of("+-* "), line.size()));
  const bool is_psql = rest.starts_with(kPsql);
  if (is_psql) rest.remove_prefix(kPsql.size());
  else if (!line.starts_with("***")) return std::nullopt;
  const std::optional<std::size_t> number = leading_count(rest);
  return rest.starts_with(is_psql ? " ]" : ". row") ? number : std::nullopt;
}

/// Where `mark` is, in bytes and in letters.
std::vector<std::pair<std::size_t, std::size_t>> positions_of(char mark, std::string_view line) {
  std::vector<std::pair<std::size_t, std::size_t>> positions;
  for (std::size_t byte = 0, letter = 0; byte < line.size(); ++byte) {
    if (line[byte] == mark && (byte == 0 || line[byte - 1] != '\\')) positions.emplace_back(byte, letter);
    if ((line[byte] & 0xc0) != 0x80) ++letter;
  }
  return positions;
}

/// How the rule under a header divides the lines of its table.
class Ruling {
 public:
  explicit Ruling(std::string_view rule) : boxed_(trim(rule).starts_with('+')) {
    if (has(rule, "|")) return;
    for (const auto& [byte, letter] : positions_of('+', rule)) joints_.push_back(letter);
  }

  [[nodiscard]] bool is_markdown() const { return joints_.empty(); }
  /// mysql prints a value's line breaks as they are, so its row goes on until the box is closed.
  [[nodiscard]] bool is_unfinished(std::string_view row) const {
    return boxed_ && (!trim(row).ends_with('|') || std::ranges::count(row, '|') < std::ssize(joints_));
  }

  /// Not trimmed. Where a value has bars of its own, as SQL's || does, those under the rule's joints divide the cells.
  [[nodiscard]] Cells cells(std::string_view line) const {
    auto bars = positions_of('|', line);
    if (bars.size() > joints_.size() && !is_markdown()) {
      auto aligned = bars;
      std::erase_if(aligned, [&](const auto& bar) { return !std::ranges::binary_search(joints_, bar.second); });
      if (aligned.size() == joints_.size()) bars = aligned;
    }
    Cells cells;
    std::size_t start = 0;
    for (const auto& [byte, letter] : bars) {
      cells.push_back(line.substr(start, byte - start));
      start = byte + 1;
    }
    cells.push_back(line.substr(start));
    if ((boxed_ || is_markdown()) && trim(line).starts_with('|')) cells.erase(cells.begin());
    return cells;
  }

 private:
  bool boxed_;
  std::vector<std::size_t> joints_;
};

class PrintedReader {
 public:
  PrintedReader(std::string_view name, std::string_view text) : name_(name), lines_(lines_of(text)) {}

  std::vector<TableRow> read() {
    for (bool above_tables = true; at_ < lines_.size();) {
      const std::size_t header = rows_.size();
      if (record_number(lines_[at_])) {
        read_records();
      } else if (is_header_at(lines_, at_)) {
        read_ruled();
      } else {
        const std::string_view title = trim(lines_[at_++]);
        if (above_tables && !title.empty() && !is_rule(title)) rows_.push_back({at_, {std::string(title)}});
        continue;
      }
      above_tables = false;
      require_footer_agrees(rows_.size() - header - 1);
    }
    for (TableRow& row : rows_) {
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    }
    std::erase_if(rows_, [](const TableRow& row) { return row.cells.empty(); });
    return std::move(rows_);
  }

 private:
  /// A row that was lost in copying could hide a deadlock.
  void require_footer_agrees(std::size_t rows) const {
    const std::optional<std::size_t> counted = at_ < lines_.size() ? footer_count(lines_[at_]) : std::nullopt;
    if (counted && counted != rows) {
      throw InputError("{}:{}: the footer counts {} rows, and the table has {}", name_, at_ + 1, *counted, rows);
    }
  }

  void read_ruled() {
    const Ruling ruling(lines_[at_ + 1]);
    add_row(ruling, lines_[at_], at_ + 1);
    rows_.back().is_header = true;
    bool continued = false;
    for (at_ += 2; at_ < lines_.size(); ++at_) {
      if (is_rule(lines_[at_]) && !ruling.is_markdown()) {
        if (at_ + 1 < lines_.size() && is_rule(lines_[at_ + 1])) break;  // the top of the next box
        continue;
      }
      if (!has(lines_[at_], "|")) break;
      const std::size_t first = at_;
      std::string_view line = lines_[at_];
      while (ruling.is_unfinished(line)) {
        ++at_;
        if (at_ == lines_.size() || is_rule(lines_[at_])) {
          throw InputError("{}:{}: the row stops before the edge of its box", name_, first + 1);
        }
        line = {line.begin(), lines_[at_].end()};
      }
      const bool goes_on = add_row(ruling, line, first + 1);
      if (std::exchange(continued, goes_on)) join_last_rows();
    }
  }

  /// Says whether a value goes on in the next line, which psql shows with a + in place of the padding.
  bool add_row(const Ruling& ruling, std::string_view line, std::size_t number) {
    TableRow& row = rows_.emplace_back(TableRow{.line = number});
    bool goes_on = false;
    for (std::string_view cell : ruling.cells(line)) {
      if (ruling.is_markdown()) {
        row.cells.push_back(boost::replace_all_copy(std::string(without_markup(cell)), "\\|", "|"));
        continue;
      }
      goes_on = goes_on || cell.ends_with('+');
      if (cell.ends_with('+')) cell.remove_suffix(1);
      row.cells.emplace_back(trim(cell));
    }
    if (row.cells.size() > limits::kTableColumns) {
      throw InputError("{}:{}: the row has more cells than the limit of {}", name_, number, limits::kTableColumns);
    }
    return goes_on;
  }

  void join_last_rows() {
    const TableRow rest = std::move(rows_.back());
    rows_.pop_back();
    std::vector<std::string>& cells = rows_.back().cells;
    cells.resize(std::max(cells.size(), rest.cells.size()));
    for (std::size_t column = 0; column < rest.cells.size(); ++column) {
      if (!rest.cells[column].empty()) cells[column] += ' ' + rest.cells[column];
    }
  }

  /// Records with a line for each field, until their numbers start again.
  void read_records() {
    const char divider = has(lines_[at_], "RECORD") ? '|' : ':';
    const bool boxed = trim(lines_[at_]).starts_with('+');
    const std::size_t header = rows_.size();
    rows_.push_back({.line = at_ + 1, .is_header = true});
    for (; at_ < lines_.size() && !footer_count(lines_[at_]); ++at_) {
      std::string_view line = trim(lines_[at_]);
      if (const std::optional<std::size_t> number = record_number(line)) {
        if (number == 1 && rows_.size() > header + 1) return;
        rows_.push_back({.line = at_ + 1});
        continue;
      }
      if (divider == '|' && !has(line, "|")) return;
      if (boxed && line.size() > 1) line = line.substr(1, line.size() - 2);
      const std::size_t cut = line.find(divider);
      const std::string_view field = cut == kNone ? "" : trim(line.substr(0, cut));
      // A line with no name is the rest of a value. Those are statements, and only their first line is kept.
      if (!field.empty()) add_field(rows_[header].cells, field, trim(line.substr(cut + 1)));
    }
  }

  void add_field(std::vector<std::string>& headings, std::string_view field, std::string_view value) {
    std::vector<std::string>& cells = rows_.back().cells;
    auto heading = std::ranges::find(headings, field);
    if (heading == headings.end()) {
      if (headings.size() == limits::kTableColumns) {
        throw InputError("{}:{}: the record has more fields than the limit of {}", name_, at_ + 1, headings.size());
      }
      heading = headings.emplace(heading, field);
    }
    const std::size_t column = heading - headings.begin();
    cells.resize(std::max(cells.size(), column + 1));
    if (cells[column].empty()) cells[column] = value;
    else if (std::ranges::count(headings, field) == 1) headings.emplace_back(field);  // so that using it is refused
  }

  std::string_view name_;
  Lines lines_;
  std::size_t at_ = 0;
  std::vector<TableRow> rows_;
};

}  // namespace

bool has_printed_table(std::string_view text) {
  constexpr std::size_t kSample = 1 << 20;
  const std::string sample = with_ascii_rules(text.substr(0, kSample));
  const Lines lines = lines_of(sample);
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (is_header_at(lines, at) || record_number(lines[at])) return true;
  }
  return false;
}

std::vector<TableRow> printed_rows(std::string_view name, std::string_view text) {
  return PrintedReader(name, with_ascii_rules(text)).read();
}

std::optional<std::size_t> footer_count(std::string_view line) {
  line = trim(line);
  if (line == "Empty set" || line.starts_with("Empty set (") || line.starts_with("Empty set,")) return 0;
  const bool is_psql = line.starts_with('(');
  if (is_psql) line.remove_prefix(1);
  const std::optional<std::size_t> count = leading_count(line);
  const bool fits = is_psql ? line == " row)" || line == " rows)"
                            : line.starts_with(" row in set") || line.starts_with(" rows in set");
  return fits ? count : std::nullopt;
}

std::string_view without_markup(std::string_view cell) {
  cell = trim(cell);
  if (cell.substr(0, 1).find_first_of("*_`[") == kNone) return cell;
  for (const std::string_view mark : {"**", "__", "*", "`"}) {
    if (cell.size() > 2 * mark.size() && cell.starts_with(mark) && cell.ends_with(mark)) {
      cell = trim(cell.substr(mark.size(), cell.size() - (2 * mark.size())));
    }
  }
  const std::size_t link = cell.find("](");
  return cell.starts_with('[') && cell.ends_with(')') && link != kNone ? cell.substr(1, link - 1) : cell;
}

}  // namespace dmebench::input
