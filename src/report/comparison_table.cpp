#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "report/captions.hpp"
#include "report/comparison.hpp"
#include "report/escape.hpp"
#include "report/ranking.hpp"
#include "report/section_grid.hpp"
#include "results/result_file.hpp"

namespace dmebench::report {
namespace {

constexpr std::array kVerdicts{"can't tell", "faster", "slower", "failed"};

std::string verdict_text(const Change& change) { return kVerdicts.at(static_cast<std::size_t>(change.verdict)); }

std::string csv_line(const Section& section, const Change& change) {
  const auto number = [](std::optional<double> figure) { return figure ? plain_number(*figure) : ""; };
  const std::string& figure = change.measure->figure;
  const PointKey& point = change.after->point;
  std::string test = ",,,";
  if (change.test) {
    const auto& [ratio, interval, trend] = change.test->ratio;
    test = fmt::format("{},{},{},{}", number(ratio), interval ? number(interval->low) : "",
                       interval ? number(interval->high) : "", number(change.test->p_value));
  }
  return fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", csv_text(section.engine), csv_text(point.algorithm),
                     point.sites, csv_text(point.workload), figure, number(change.before->value(figure)),
                     number(change.after->value(figure)), test, verdict_text(change), csv_text(change.reason),
                     csv_text(change.after->text("flaw")), csv_text(settings_text(section.settings)));
}

/// `reasons` gains the row's reason, which the row refers to by number.
std::vector<Cell> cells_of(const Change& change, std::vector<std::string>& reasons) {
  const Column& column = change.after->schema->column(change.measure->figure);
  std::vector<Cell> cells{{marked_name(*change.after)},
                          {figure_with_unit(*change.before, column).text},
                          {figure_with_unit(*change.after, column).text},
                          {"-"},
                          {"-"},
                          {"-"},
                          {.text = verdict_text(change), .strong = change.verdict != Direction::cannot_tell}};
  if (change.test) {
    const auto& [ratio, interval, trend] = change.test->ratio;
    cells[3] = {fmt::format("{:.2f}", ratio)};
    if (interval) cells[4] = {fmt::format("{:.2f} to {:.2f}", interval->low, interval->high)};
    cells[5] = {change.test->p_value < 0.001 ? "<0.001" : fmt::format("{:.3f}", change.test->p_value)};
  }
  if (!change.reason.empty()) {
    if (std::ranges::count(reasons, change.reason) == 0) reasons.push_back(change.reason);
    cells.back().text += fmt::format(" ({})", std::ranges::find(reasons, change.reason) - reasons.begin() + 1);
  }
  return cells;
}

Grid grid_of(const SectionChanges& section) {
  Grid grid{
      .title = fmt::format("{}\nAgainst the old: {}.", section_title(*section.after), machine_text(*section.before)),
      .key_labels = {"N", "load", "measure"},
      .headings = {{.label = "algorithm", .numeric = false},
                   {"old"},
                   {"new"},
                   {"new/old"},
                   {"95% interval"},
                   {"p"},
                   {.label = "verdict", .numeric = false}}};
  std::vector<std::string> reasons;
  for (const Change& change : section.changes) {
    const PointKey& point = change.after->point;
    const std::vector<std::string> keys{std::to_string(point.sites), point.workload, change.measure->words};
    if (grid.blocks.empty() || grid.blocks.back().keys != keys) {
      grid.blocks.push_back({keys, fmt::format("N = {}, {}, by {}", point.sites,
                                               workload_text(*section.after, point.workload), change.measure->words)});
    }
    grid.blocks.back().rows.push_back(cells_of(change, reasons));
  }
  for (const std::string& reason : reasons) grid.notes.push_back(fmt::format("({}) {}", grid.notes.size() + 1, reason));
  if (const auto unlike = setting_differences(section.before->settings, section.after->settings); !unlike.empty()) {
    grid.notes.push_back(fmt::format("The options differ (old first): {}.", fmt::join(unlike, "; ")));
  }
  return grid;
}

std::vector<std::string> closing_notes(const Comparison& comparison) {
  std::map<Direction, std::size_t> counts;
  for (const SectionChanges& section : comparison.sections) {
    for (const Change& change : section.changes) ++counts[change.verdict];
  }
  std::vector<std::string> notes{"p is from the Mann-Whitney test, with Holm's correction for the number of rows."};
  if (comparison.unmatched > 0) notes.push_back(fmt::format("Points with no counterpart: {}.", comparison.unmatched));
  std::vector<std::string> tally;
  tally.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    tally.push_back(fmt::format("{} {}", count, verdict_text({.verdict = verdict})));
  notes.push_back(fmt::format("In all: {}.", fmt::join(tally, ", ")));
  return notes;
}

}  // namespace

std::string format_comparison(const Comparison& comparison, Format format) {
  std::string text;
  if (format == Format::csv) {
    text =
        "engine,algorithm,sites,load,measure,old,new,ratio,ratio_low,ratio_high,p_value,verdict,reason,flaw,options\n";
    for (const SectionChanges& section : comparison.sections) {
      for (const Change& change : section.changes) text += csv_line(*section.after, change);
    }
    return text;
  }
  for (const SectionChanges& section : comparison.sections) {
    Grid grid = grid_of(section);
    if (&section == &comparison.sections.back())
      std::ranges::move(closing_notes(comparison), std::back_inserter(grid.notes));
    text += (text.empty() ? "" : "\n") + format_grid(std::move(grid), format);
  }
  return text;
}

}  // namespace dmebench::report
