#include "experiment/latency_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "experiment/latency_cells.hpp"
#include "experiment/latency_layout.hpp"
#include "input/printed_table.hpp"
#include "input/spelling.hpp"

namespace dmebench::inline experiment {
namespace {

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
           const bool may_touch =
               unit != "s" || has(lower_case(label), "rtt(s)") || has(lower_case(label), "latency(s)");
           return has(label, (may_touch ? "(" : " (") + unit + ')') || has(label, '[' + unit + ']') ||
                  label.ends_with('_' + unit);
         });
}

/// The first of the captions that has one of the phrases.
const input::TableRow* caption_saying(const std::vector<input::TableRow>& captions,
                                      std::initializer_list<std::string_view> phrases) {
  const auto found = std::ranges::find_if(captions, [&](const input::TableRow& row) {
    const std::string text = input::column_key(fmt::to_string(fmt::join(row.cells, "")));
    return std::ranges::any_of(phrases, [&](std::string_view each) { return text.find(each) != std::string::npos; });
  });
  return found == captions.end() ? nullptr : &*found;
}

/// Without accents, and with spaces for the dashes between words.
std::string plain_spelling(const std::string& key) {
  return fmt::to_string(fmt::join(split(input::transliterated(key), " -_"), " "));
}

class LatencyReader {
 public:
  explicit LatencyReader(const input::Table& table) : table_(&table), layout_(find_layout(table)), marks_(table) {}

  Latencies read(Trip trip) {
    check_captions(trip);
    if (layout_.destinations) read_list();
    else read_matrix();
    marks_.require_clear();
    for (const auto& [pair, sum] : sums_) result_.milliseconds[pair] = sum.first / sum.second;
    if (!layout_.destinations) check_places_named_once();
    describe(trip);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::span<const input::TableRow> body() const {
    return std::span(table_->rows()).subspan(layout_.first_row);
  }
  [[nodiscard]] const input::TableRow& row_above() const {
    return table_->rows()[std::max<std::size_t>(layout_.first_row, 1) - 1];
  }
  void note(const std::string& text) { result_.notes.push_back(table_->name() + ": " + text); }

  /// Figures in another unit would be wrong by a factor of a thousand, and those of another trip by two.
  void check_captions(Trip trip) {
    std::vector<input::TableRow> captions = layout_.captions;
    for (const input::TableRow& row : captions) {
      if (names_another_unit(fmt::to_string(fmt::join(row.cells, " "))) ||
          std::ranges::any_of(row.cells, names_another_unit)) {
        throw InputError("{}: this names another unit, and the figures must be in milliseconds", table_->where(row));
      }
    }
    captions.insert(captions.end(), table_->comments().begin(), table_->comments().end());
    const input::TableRow* one_way = caption_saying(captions, {"oneway"});
    const input::TableRow* round = caption_saying(captions, {"roundtrip", "rtt"});
    if (trip == Trip::round && one_way != nullptr && round == nullptr) {
      throw InputError("{}: this says that the times are one-way, and --rtt would halve them; use --one-way FILE",
                       table_->where(*one_way));
    }
    if (trip == Trip::one_way && round != nullptr && one_way == nullptr) {
      note(fmt::format("line {} speaks of round trips; if the figures are those, use --rtt", round->line));
    }
  }

  std::size_t place_named(std::string_view name, const input::TableRow& row) {
    std::vector<std::string>& places = result_.places;
    const auto [entry, added] = index_by_key_.emplace(place_key(name), places.size());
    if (!added) return entry->second;
    if (places.size() == limits::kPlaces) throw InputError("{}: the limit is {} places", table_->name(), places.size());
    places.emplace_back(input::without_markup(name));
    const std::size_t alike = index_by_spelling_.emplace(plain_spelling(entry->first), entry->second).first->second;
    if (alike != entry->second) {
      throw InputError("{}: '{}' and '{}' may be one place or two; spell them alike, or further apart",
                       table_->where(row), places[alike], places.back());
    }
    return entry->second;
  }

  void add(const input::TableRow& row, std::size_t column, std::size_t from, std::size_t to) {
    const std::string_view cell = row.cell(column);
    if (is_blank(cell)) return;
    const std::optional<double> figure = figure_in(cell);
    if (!figure || *figure < 0 || *figure > 1e3 * seconds(limits::kDuration)) {
      throw InputError("{}: '{}', from {} to {}, is not a time in milliseconds", table_->where(row), cell,
                       result_.places[from], result_.places[to]);
    }
    marks_.see(row, cell);
    auto& [sum, count] = sums_[{from, to}];
    sum += *figure;
    ++count;
  }

  void require_width(const input::TableRow& row, std::size_t width) const {
    if (row.cells.size() <= width) return;
    throw InputError("{}: the row has {} cells and the header {}", table_->where(row), row.cells.size(), width);
  }

  void read_list() {
    std::vector<const input::TableRow*> pairs;
    std::map<double, std::pair<std::string_view, const input::TableRow*>> numbered;
    for (const input::TableRow& row : body()) {
      const std::array ends{row.cell(*layout_.sources), row.cell(*layout_.destinations)};
      const bool is_note = std::ranges::count(ends, "") > 0 && !figure_in(row.cell(layout_.figures));
      const bool repeats_header = layout_.first_row > 0 && row.cells == row_above().cells;
      if (is_note || repeats_header || std::ranges::any_of(ends, is_summary)) continue;
      if (std::ranges::count(ends, "") > 0) throw InputError("{}: the row lacks a place", table_->where(row));
      require_width(row, std::max<std::size_t>(3, row_above().cells.size()));
      pairs.push_back(&row);
      for (const std::string_view end : ends) {
        if (const std::optional<double> number = to_number(end)) numbered.try_emplace(*number, end, &row);
      }
    }
    for (const auto& [number, first] : numbered) place_named(first.first, *first.second);
    for (const input::TableRow* row : pairs) {
      const std::size_t from = place_named(row->cell(*layout_.sources), *row);
      add(*row, layout_.figures, from, place_named(row->cell(*layout_.destinations), *row));
    }
    const auto repeated = std::ranges::count_if(sums_, [](const auto& pair) { return pair.second.second > 1; });
    if (repeated > 0) layout_.description += fmt::format(" ({} repeated, and averaged)", repeated);
  }

  void read_matrix() {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < layout_.headings.size(); ++column) {
      const std::string& heading = layout_.headings[column];
      if (heading.empty()) continue;
      if (place_named(heading, row_above()) < columns.size()) {
        throw InputError("{}: there are two columns for '{}'", table_->where(row_above()), heading);
      }
      columns.push_back(column);
    }
    columns_ = columns.size();
    for (const input::TableRow& row : body()) {
      const std::optional<std::size_t> from = source_of(row, columns);
      if (!from) continue;
      require_width(row, layout_.headings.size());
      if (!sources_.insert(*from).second) {
        throw InputError("{}: there are two rows for '{}'", table_->where(row), result_.places[*from]);
      }
      for (std::size_t to = 0; to < columns.size(); ++to) add(row, columns[to], *from, to);
    }
  }

  /// Nothing for a note, a summary or the header again.
  std::optional<std::size_t> source_of(const input::TableRow& row, const std::vector<std::size_t>& columns) {
    if (!layout_.sources) return sources_.size() < columns.size() ? std::optional(sources_.size()) : std::nullopt;
    const std::string_view source = row.cell(*layout_.sources);
    const bool has_figure =
        std::ranges::any_of(columns, [&](std::size_t at) { return figure_in(row.cell(at)).has_value(); });
    if (is_summary(source) || (layout_.first_row > 0 && row.cells == row_above().cells)) return std::nullopt;
    if (!has_figure && !index_by_key_.contains(place_key(source))) return std::nullopt;
    if (source.empty()) throw InputError("{}: the row has figures but no place", table_->where(row));
    return place_named(source, row);
  }

  /// A place with only a row or only a column may be one that was never measured, or another's second spelling.
  void check_places_named_once() {
    std::vector<bool> has_time(result_.places.size());
    for (const auto& [pair, figure] : result_.milliseconds) {
      if (figure > 0) has_time[pair.first] = has_time[pair.second] = true;
    }
    std::vector<std::string> only_column;
    std::vector<std::string> only_row;
    for (std::size_t place = 0; place < result_.places.size(); ++place) {
      if (place < columns_ && sources_.contains(place)) continue;
      if (!has_time[place]) result_.unmeasured.insert(place);
      else (place < columns_ ? only_column : only_row).push_back(result_.places[place]);
    }
    const auto zeros = std::erase_if(result_.milliseconds, [&](const auto& figure) {
      return result_.unmeasured.contains(figure.first.first) || result_.unmeasured.contains(figure.first.second);
    });
    if (zeros == 0) result_.unmeasured.clear();
    if (only_column.empty() || only_row.empty()) return;
    note(fmt::format("'{}' has only a column and '{}' only a row, so they are two places", only_column.front(),
                     only_row.front()));
  }

  void describe(Trip trip) {
    std::vector<double> between;
    std::vector<std::pair<std::size_t, std::size_t>> zeros;
    for (const auto& [pair, figure] : result_.milliseconds) {
      if (pair.first == pair.second) continue;
      between.push_back(figure);
      if (figure == 0) zeros.push_back(pair);
    }
    std::string range;
    if (!between.empty()) {
      range = fmt::format(", with {} of {:g} to {:g} ms", trip == Trip::round ? "round trips" : "one-way times",
                          std::ranges::min(between), std::ranges::max(between));
    }
    const std::size_t places = result_.places.size();
    note(fmt::format("{} place{}{}, read as {}", places, places == 1 ? "" : "s", range, layout_.description));
    std::rotate(result_.notes.begin(), result_.notes.end() - 1, result_.notes.end());
    if (zeros.empty()) return;
    note(fmt::format("the 0 from '{}' to '{}'{} is taken as no delay; leave a cell empty if it was not measured",
                     result_.places[zeros.front().first], result_.places[zeros.front().second],
                     zeros.size() > 1 ? fmt::format(", like {} more,", zeros.size() - 1) : ""));
  }

  const input::Table* table_;
  LatencyLayout layout_;
  DecimalMarks marks_;
  Latencies result_;
  std::map<std::string, std::size_t> index_by_key_;
  std::map<std::string, std::size_t> index_by_spelling_;
  std::map<std::pair<std::size_t, std::size_t>, std::pair<double, int>> sums_;
  /// Of a matrix: the places that have a row. The first `columns_` places have a column.
  std::set<std::size_t> sources_;
  std::size_t columns_ = 0;
};

}  // namespace

Latencies read_latencies(const input::Table& table, Trip trip) { return LatencyReader(table).read(trip); }

}  // namespace dmebench::inline experiment
