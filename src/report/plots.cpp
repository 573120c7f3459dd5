#include "report/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "report/captions.hpp"
#include "report/ranking.hpp"
#include "report/schema.hpp"

namespace dmebench::report {
namespace {

using Rows = std::vector<const Row*>;

/// Of plots that differ only in N or in the rate.
constexpr std::size_t kMostAlike = 4;

std::string file_name(std::string_view words) {
  constexpr std::size_t kLongest = 80;
  std::string name = lower_case(words.substr(0, kLongest));
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return name;
}

/// The last, and others at even steps back to the first.
template <class Item>
std::vector<Item> spread_sample(const std::vector<Item>& items, std::size_t most) {
  if (items.size() <= most) return items;
  std::vector<Item> sample;
  sample.reserve(most);
  for (std::size_t step = 0; step < most; ++step) sample.push_back(items[step * (items.size() - 1) / (most - 1)]);
  return sample;
}

template <class Keep>
Rows rows_where(const Section& section, Keep keep) {
  Rows rows = section.rows();
  std::erase_if(rows, [&](const Row* row) { return !keep(*row); });
  return rows;
}

std::string axis_label(const Column& column) {
  if (column.quantity == Quantity::time) return fmt::format("{} (µs)", column.label);
  return column.quantity == Quantity::number ? fmt::format("{} {}", column.label, column.unit)
                                             : fmt::format("{} ({})", column.label, column.unit);
}

/// Returns whether any line has two points.
bool fill(Plot& plot, const Rows& rows, const Column& column) {
  std::map<std::string, bool> reenters;
  for (const Row* row : rows) reenters[marked_name(*row)] |= row->reenters;
  bool left_out = false;
  for (const Row* row : rows) {
    const Estimate* figure = row->find(column.name);
    const bool unbounded =
        (row->saturated() && column.name == "sojourn_us") || (figure != nullptr && figure->trend != 0);
    if (row->status != Status::ok || unbounded || row->lost_in_clock_error(column.name)) {
      left_out = true;
    } else if (figure != nullptr) {
      const double x = plot.abscissa == Abscissa::sites ? row->point.sites : *row->value("offered_per_s");
      plot.series[marked_name(*row) + (reenters[marked_name(*row)] ? " †" : "")].push_back({x, *figure});
    }
  }
  plot.y_label = axis_label(column);
  if (left_out)
    plot.remark = "Points that failed, saturated, still drift or lie within the clocks' error are left out. ";
  if (std::ranges::any_of(rows, &Row::reenters)) plot.remark += "† re-enters at one site. ";
  return std::ranges::any_of(plot.series, [](const auto& line) { return line.second.size() > 1; });
}

void add_against_sites(const Section& section, std::vector<Plot>& plots) {
  for (const std::string& workload : spread_sample(section.workloads(), kMostAlike)) {
    const Rows rows = rows_where(section, [&](const Row& row) { return row.point.workload == workload; });
    for (const std::string_view figure : section.schema->plotted(section, workload)) {
      const Column& column = section.schema->column(figure);
      Plot plot{.name = file_name(fmt::format("{}-{}", figure, workload)),
                .title = fmt::format("{}, {}", column.words, workload_text(section, workload))};
      if (fill(plot, rows, column)) plots.push_back(std::move(plot));
    }
  }
}

void add_against_load(const Section& section, std::vector<Plot>& plots) {
  for (const SiteId sites : spread_sample(section.site_counts(), kMostAlike)) {
    const Rows rows =
        rows_where(section, [&](const Row& row) { return row.point.sites == sites && row.value("offered_per_s") > 0; });
    Plot plot{.name = fmt::format("load-n{}", sites),
              .title = fmt::format("Time in the system against offered load, N = {}", sites),
              .abscissa = Abscissa::offered_load};
    if (!rows.empty() && fill(plot, rows, section.schema->column("sojourn_us"))) plots.push_back(std::move(plot));
  }
}

/// From "BIN_US n0 n1 ...", in milliseconds from the fault.
std::vector<PlotPoint> timeline_of(const Row& row) {
  const Measurement& sample = *row.samples.front();
  const std::vector<std::string> words = split(row.text("timeline"), " ");
  const double bin = words.empty() ? 0 : to_number(words.front()).value_or(0);
  if (bin <= 0 || !sample.figures.contains("fault_at_us")) return {};
  std::vector<PlotPoint> points;
  for (std::size_t index = 1; index < words.size(); ++index) {
    const double middle = (static_cast<double>(index) - 0.5) * bin;
    points.push_back(
        {(middle - sample.figures.at("fault_at_us")) / 1e3, {to_number(words[index]).value_or(0) * 1e6 / bin}});
  }
  return points;
}

void add_timelines(const Section& section, std::vector<Plot>& plots) {
  for (const Contest& contest : section.contests) {
    if (contest.sites != section.contests.back().sites) continue;
    Plot plot{.name = file_name(fmt::format("timeline-n{}-{}", contest.sites, contest.workload)),
              .title = fmt::format("Throughput through {}, N = {}, {} load", section.setting("fault"), contest.sites,
                                   contest.workload),
              .abscissa = Abscissa::time,
              .y_label = "throughput (CS/s)",
              .remark = "One repetition of each. "};
    for (const Row& row : contest.rows) {
      if (auto points = timeline_of(row); !points.empty()) plot.series[marked_name(row)] = std::move(points);
    }
    if (!plot.series.empty()) plots.push_back(std::move(plot));
  }
}

}  // namespace

std::vector<Plot> plots_of(const Section& section) {
  std::vector<Plot> plots;
  add_against_sites(section, plots);
  add_against_load(section, plots);
  add_timelines(section, plots);
  for (Plot& plot : plots) plot.family = section.schema->name;
  return plots;
}

}  // namespace dmebench::report
