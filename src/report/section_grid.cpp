#include "report/section_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/captions.hpp"
#include "report/ranking.hpp"

namespace dmebench::report {
namespace {

constexpr std::size_t kVictimsWidth = 16;

struct Scale {
  std::string unit;
  /// Zero for each row's own message time.
  double divisor = 1;
};

/// The largest unit in which the least of the times is still 1 or more, or the greatest is too long without.
Scale time_scale(const std::vector<const Row*>& rows, std::string_view figure) {
  std::vector<double> times;
  for (const Row* row : rows) {
    if (row->value(figure) > 0) times.push_back(*row->value(figure));
  }
  if (times.empty()) return {"µs", 1};
  const auto [least, greatest] = std::ranges::minmax(times);
  if (least >= 1e6) return {"s", 1e6};
  return least >= 1e3 || greatest >= 1e6 ? Scale{"ms", 1e3} : Scale{"µs", 1};
}

Scale scale_of(const std::vector<const Row*>& rows, const Column& column, bool in_message_times) {
  if (column.quantity != Quantity::time) return {std::string(column.unit)};
  return in_message_times ? Scale{"in T", 0} : time_scale(rows, column.name);
}

/// The longer arm of the interval, rounded up, so that it never claims more than is known.
std::string spread_of(const Estimate& estimate) {
  if (!estimate.interval || estimate.value <= 0) return "";
  const double arm = std::max(estimate.value - estimate.interval->low, estimate.interval->high - estimate.value);
  if (arm == 0) return "";
  return fmt::format("±{:.0f}%", std::abs(std::ceil((100 * arm / estimate.value) - 1e-6)));
}

Cell figure_cell(const Row& row, const Column& column, const Scale& scale, bool ranks) {
  const Estimate* estimate = row.find(column.name);
  const double divisor = scale.divisor > 0 ? scale.divisor : row.message_time.value_or(0);
  if (estimate == nullptr || divisor == 0) return {"-"};
  if (row.lost_in_clock_error(column.name)) return {'<' + rounded(row.clock_error(column.name) / divisor)};
  if (column.quantity == Quantity::share) return {fmt::format("{:.2f}", estimate->value)};
  if (column.has(kHarm) && estimate->value == 0) return {"unaffected"};
  const std::string figure =
      column.quantity == Quantity::time ? rounded(estimate->value / divisor) : abbreviated(estimate->value);
  if (estimate->trend != 0) return {(estimate->trend > 0 ? '>' : '<') + figure};
  return {figure, column.has_interval() || ranks ? spread_of(*estimate) : ""};
}

Cell name_cell(const Row& row, bool with_standing) {
  const std::string name = marked_name(row) + (row.reenters ? " †" : "") +
                           (row.saturated()   ? " ‡"
                            : row.unsettled() ? " ~"
                                              : "");
  if (!with_standing) return {name};
  constexpr std::array kMarks{"  ", "= ", "* "};
  return {.text = kMarks.at(static_cast<std::size_t>(row.standing)) + name, .strong = row.standing != Standing::behind};
}

Cell victims_cell(const Row& row) {
  const std::string victims = row.text("victims");
  if (victims.size() <= kVictimsWidth) return {victims.empty() ? "-" : victims};
  std::size_t count = 1;
  for (bool quoted = false; const char letter : victims) {
    if (letter == '"') quoted = !quoted;
    if (letter == ' ' && !quoted) ++count;
  }
  return {fmt::format("{} (see CSV)", count)};
}

template <class CellOf>
void add_column(Grid& grid, const Section& section, Heading heading, CellOf cell_of) {
  grid.headings.push_back(std::move(heading));
  for (std::size_t block = 0; block < grid.blocks.size(); ++block) {
    const std::vector<Row>& rows = section.contests[block].rows;
    for (std::size_t row = 0; row < rows.size(); ++row) grid.blocks[block].rows[row].push_back(cell_of(rows[row]));
  }
}

Grid make_grid(const Section& section, const std::vector<std::string_view>& names, bool in_message_times,
               bool with_standing) {
  Grid grid{.key_labels = {"N", section.schema->workload_label}};
  for (const Contest& contest : section.contests) {
    grid.blocks.push_back({.keys = {std::to_string(contest.sites), contest.workload},
                           .caption = contest_caption(section, contest),
                           .rows = std::vector<std::vector<Cell>>(contest.rows.size())});
  }
  add_column(grid, section, {.label = "algorithm", .numeric = false},
             [&](const Row& row) { return name_cell(row, with_standing); });
  const std::vector<const Row*> rows = section.rows();
  for (const std::string_view name : names) {
    const Column& column = section.schema->column(name.substr(0, name.find('?')));
    const Scale scale = scale_of(rows, column, in_message_times);
    add_column(grid, section, {.label = std::string(column.label), .unit = scale.unit, .optional = name.ends_with('?')},
               [&](const Row& row) {
                 return figure_cell(row, column, scale, column.name == section.contests.front().measure.figure);
               });
  }
  if (std::ranges::any_of(rows, [](const Row* row) { return row->status != Status::ok; })) {
    add_column(grid, section, {.label = "status", .numeric = false},
               [](const Row& row) { return Cell{.text = to_string(row.status), .strong = row.status != Status::ok}; });
  }
  return grid;
}

}  // namespace

Grid figure_grid(const Section& section, const std::vector<std::string_view>& names, bool in_message_times) {
  return make_grid(section, names, in_message_times, false);
}

Grid section_grid(const Section& section, bool in_message_times) {
  Grid grid = make_grid(section, section.schema->tabulated(section), in_message_times, true);
  if (std::ranges::any_of(section.rows(), [](const Row* row) { return !row->text("victims").empty(); })) {
    add_column(grid, section, {.label = "victims", .numeric = false}, victims_cell);
  }
  grid.title = section_title(section);
  grid.notes = section_notes(section);
  return grid;
}

Cell figure_with_unit(const Row& row, const Column& column) {
  const Scale scale = scale_of({&row}, column, false);
  Cell cell = figure_cell(row, column, scale, true);
  if (row.value(column.name) > 0 || (row.find(column.name) != nullptr && !column.has(kHarm)))
    cell.text += ' ' + scale.unit;
  return cell;
}

}  // namespace dmebench::report
