#include "experiment/rtt_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace dmebench::inline experiment {
namespace {

std::string key_of(std::string_view name) { return fmt::to_string(fmt::join(split(lower_case(name), " "), " ")); }

/// Where the header row meets the column of sources.
struct Corner {
  std::size_t row = 0;
  std::size_t column = 0;
};

/// Titles and extra columns may come first, so the corner is where most headings are also the names of rows.
Corner find_corner(const input::Table& table) {
  constexpr std::size_t kRowsSearched = 50;
  constexpr std::size_t kColumnsSearched = 4;
  const std::vector<input::TableRow>& rows = table.rows();
  Corner best;
  std::size_t most = 0;
  for (std::size_t column = 0; column < kColumnsSearched; ++column) {
    std::map<std::string, std::size_t> last_row_named;
    for (std::size_t row = 0; row < rows.size(); ++row) last_row_named[key_of(rows[row].cell(column))] = row;
    last_row_named.erase("");
    for (std::size_t row = 0; row < std::min(rows.size(), kRowsSearched); ++row) {
      std::set<std::string> matches;
      for (std::size_t heading = column + 1; heading < rows[row].cells.size(); ++heading) {
        const auto named = last_row_named.find(key_of(rows[row].cell(heading)));
        if (named != last_row_named.end() && named->second > row) matches.insert(named->first);
      }
      if (matches.size() > most) std::tie(best, most) = std::pair(Corner{row, column}, matches.size());
    }
    if (most > 0) return best;
  }
  throw InputError("{}: no header names the same places as the rows; the file must be a matrix of round-trip times",
                   table.where(rows.front()));
}

/// The cell's figure, with either decimal mark and with or without "ms".
std::optional<double> figure_in(std::string_view cell) {
  std::string text = lower_case(cell);
  if (text.ends_with("ms")) text.resize(text.size() - 2);
  std::ranges::replace(text, ',', '.');
  return to_number(text);
}

bool is_blank(std::string_view cell) {
  static const std::set<std::string> kBlanks{"", "-", "--", "\u2013", "\u2014", "n/a", "na", "#n/a", "nan", "null"};
  return kBlanks.contains(lower_case(cell));
}

/// A row or column that a spreadsheet adds, which has figures but is no place.
bool is_summary(std::string_view name) {
  static const std::set<std::string> kSummaries{"total",  "grand total", "sum", "average", "avg",    "mean",
                                                "median", "min",         "max", "minimum", "maximum"};
  return kSummaries.contains(key_of(name));
}

/// "1,234" is a decimal only where the separator or another figure shows that commas are decimal marks.
class DecimalMarks {
 public:
  explicit DecimalMarks(const input::Table& table) : table_(&table), commas_are_decimal_(table.separator() == ';') {}

  void see(const input::TableRow& row, std::string_view cell) {
    const std::size_t comma = cell.find(',');
    if (cell.find('.') != std::string_view::npos) point_ = cell;
    if (comma == std::string_view::npos) return;
    const std::size_t digits = std::min(cell.find_first_not_of("0123456789", comma + 1), cell.size()) - comma - 1;
    commas_are_decimal_ = commas_are_decimal_ || digits != 3 || cell.starts_with('0');
    comma_ = cell;
    comma_row_ = &row;
  }

  void require_clear() const {
    if (comma_row_ == nullptr || (commas_are_decimal_ && point_.empty())) return;
    throw InputError("{}: the comma in '{}' could be a decimal mark or separate thousands{}; use decimal points alone",
                     table_->where(*comma_row_), comma_, point_.empty() ? "" : fmt::format(", beside '{}'", point_));
  }

 private:
  const input::Table* table_;
  bool commas_are_decimal_;
  std::string_view point_;
  std::string_view comma_;
  const input::TableRow* comma_row_ = nullptr;
};

/// "RTT (us)" or "rtt_us", but not "Ping over 60 seconds" or "East (US)".
bool names_another_unit(const std::string& label) {
  const auto has = [](const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
  };
  const auto in_words = {"\u00b5s", "\u03bcs", "microsecond", "nanosecond", "in seconds"};
  const auto marked = {"us", "usec", "ns", "s", "sec", "seconds"};
  return std::ranges::any_of(in_words, [&](const std::string& unit) { return has(lower_case(label), unit); }) ||
         std::ranges::any_of(marked, [&](const std::string& unit) {
           return has(label, " (" + unit + ')') || has(label, '[' + unit + ']') || label.ends_with('_' + unit);
         });
}

/// Figures in another unit would be wrong by a factor of a thousand.
void require_milliseconds(const input::Table& table, Corner corner) {
  for (std::size_t at = 0; at <= corner.row; ++at) {
    const input::TableRow& row = table.rows()[at];
    const auto labels = std::span(row.cells).first(at < corner.row ? row.cells.size() : corner.column + 1);
    if (std::ranges::any_of(labels, names_another_unit)) {
      throw InputError("{}: this names another unit, and the figures must be in milliseconds", table.where(row));
    }
  }
}

/// The columns that are places. One of notes has no row of its name and no figure.
std::vector<std::size_t> place_columns(const input::TableRow& header, std::span<const input::TableRow> body,
                                       std::size_t names) {
  std::set<std::string> sources;
  std::vector<bool> has_figure(header.cells.size());
  for (const input::TableRow& row : body) {
    sources.insert(key_of(row.cell(names)));
    for (std::size_t column = 0; column < std::min(row.cells.size(), has_figure.size()); ++column) {
      if (figure_in(row.cells[column])) has_figure[column] = true;
    }
  }
  std::vector<std::size_t> columns;
  for (std::size_t column = names + 1; column < header.cells.size(); ++column) {
    const std::string key = key_of(header.cells[column]);
    if (!key.empty() && !is_summary(key) && (has_figure[column] || sources.contains(key))) columns.push_back(column);
  }
  return columns;
}

}  // namespace

RttTable::RttTable(const input::Table& table) : file_(table.name()) {
  const Corner corner = find_corner(table);
  require_milliseconds(table, corner);
  const input::TableRow& header = table.rows()[corner.row];
  const std::span<const input::TableRow> body = std::span(table.rows()).subspan(corner.row + 1);
  const std::vector<std::size_t> columns = place_columns(header, body, corner.column);
  for (const std::size_t column : columns) {
    const std::size_t known = places_.size();
    if (place_named(header.cells[column]) < known) {
      throw InputError("{}: there are two columns for '{}'", table.where(header), header.cells[column]);
    }
  }

  DecimalMarks marks(table);
  std::set<std::size_t> sources;
  for (const input::TableRow& row : body) {
    const std::string_view source = row.cell(corner.column);
    if (is_summary(source)) continue;
    const bool has_figure =
        std::ranges::any_of(columns, [&](std::size_t at) { return figure_in(row.cell(at)).has_value(); });
    if (row.cells == header.cells || (!has_figure && !index_by_key_.contains(key_of(source)))) continue;  // a note
    if (source.empty()) throw InputError("{}: the row has figures but no place", table.where(row));
    if (row.cells.size() > header.cells.size()) {
      throw InputError("{}: the row has {} cells and the header {}", table.where(row), row.cells.size(),
                       header.cells.size());
    }
    const std::size_t from = place_named(source);
    if (!sources.insert(from).second) throw InputError("{}: there are two rows for '{}'", table.where(row), source);
    for (std::size_t to = 0; to < columns.size(); ++to) {
      const std::string_view cell = row.cell(columns[to]);
      if (is_blank(cell)) continue;
      const std::optional<double> figure = figure_in(cell);
      if (!figure || *figure < 0 || *figure > 1e3 * seconds(limits::kDuration)) {
        throw InputError("{}: '{}', from {} to {}, is not a time in milliseconds", table.where(row), cell, source,
                         places_[to]);
      }
      marks.see(row, cell);
      milliseconds_[{from, to}] = *figure;
    }
  }
  marks.require_clear();
  chosen_.resize(places_.size());
  std::iota(chosen_.begin(), chosen_.end(), 0);
}

std::size_t RttTable::place_named(std::string_view name) {
  const auto [entry, added] = index_by_key_.emplace(key_of(name), places_.size());
  if (added) places_.emplace_back(name);
  if (places_.size() > limits::kPlaces) throw InputError("{}: the limit is {} places", file_, limits::kPlaces);
  return entry->second;
}

void RttTable::choose(const std::vector<std::string>& names) {
  if (names.empty()) throw InputError("--places: the list is empty");
  chosen_.clear();
  for (const std::string& name : names) chosen_.push_back(parse_choice(name, "--places", places_));
}

Duration RttTable::one_way(std::size_t from, std::size_t to) const {
  auto figure = milliseconds_.find({from, to});
  if (figure == milliseconds_.end()) figure = milliseconds_.find({to, from});
  if (figure != milliseconds_.end()) return Duration(std::llround(figure->second * 1e6 / 2));
  if (from == to) return Duration::zero();
  throw InputError("{}: there is no figure between '{}' and '{}', in either direction", file_, places_[from],
                   places_[to]);
}

void RttTable::place_sites(SiteId sites, Network& network) const {
  const std::size_t blocks = std::min<std::size_t>(chosen_.size(), sites);
  std::vector<std::size_t> used;
  for (SiteId site = 0; site < sites; ++site) {
    const std::size_t place = chosen_[site * blocks / sites];
    const auto index = std::ranges::find(used, place) - used.begin();
    if (index == std::ssize(used)) used.push_back(place);
    network.place_of_site.push_back(static_cast<int>(index));
  }
  for (const std::size_t from : used) {
    std::vector<Duration>& row = network.one_way_between_places.emplace_back();
    for (const std::size_t to : used) row.push_back(one_way(from, to));
  }
}

std::string RttTable::meaning() const {
  std::string text = lower_case(fmt::to_string(fmt::join(places_, "\n")));
  for (const auto& [pair, figure] : milliseconds_) text += fmt::format("\n{} {} {}", pair.first, pair.second, figure);
  return text;
}

}  // namespace dmebench::inline experiment
