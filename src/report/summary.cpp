#include "report/summary.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/conditions.hpp"
#include "report/ranking.hpp"
#include "report/schema.hpp"

namespace dmebench::report {
namespace {

constexpr double kMostLateShare = 0.25;

struct Sourced {
  const Record* record;
  const ResultSet* set;

  [[nodiscard]] const Provenance& launch() const {
    return record->earlier_launch ? *record->earlier_launch : set->provenance;
  }
};

template <class KeyOf>
std::vector<std::vector<Sourced>> group_in_order(const std::vector<Sourced>& records, KeyOf key_of) {
  std::map<decltype(key_of(records.front())), std::size_t> places;
  std::vector<std::vector<Sourced>> groups;
  for (const Sourced& each : records) {
    const auto [place, fresh] = places.try_emplace(key_of(each), groups.size());
    if (fresh) groups.emplace_back();
    groups[place->second].push_back(each);
  }
  return groups;
}

/// Virtual time does not depend on the machine.
auto conditions_of(const Sourced& each) {
  const Provenance& launch = each.launch();
  using Machine = std::tuple<std::string_view, std::string_view, double>;
  const Machine machine =
      each.set->engine == "sim" ? Machine() : Machine(launch.processor, launch.transport, launch.cpu_quota);
  return std::tuple_cat(std::tie(each.record->point.family, each.set->engine, each.set->settings, launch.version,
                                 launch.commit, launch.mpi_library),
                        machine);
}

using Placement = std::array<double, kPlacementFigures.size()>;

Placement placement_of(const Sourced& each) {
  const auto& figures = each.record->measurement.figures;
  Placement placement{};
  std::ranges::transform(kPlacementFigures, placement.begin(), [&](std::string_view name) {
    const auto figure = figures.find(std::string(name));
    return figure == figures.end() ? 0 : figure->second;
  });
  return placement;
}

/// The cores, and which ranks share a host, whatever the hosts are called.
std::string shape_of(const Provenance& launch) {
  std::map<std::string_view, std::size_t> numbers;
  std::string shape = std::to_string(launch.cores) + ' ' + launch.binding;
  for (const std::string& host : launch.hosts)
    shape += ' ' + std::to_string(numbers.emplace(host, numbers.size()).first->second);
  return shape;
}

/// Launches of several sizes share a section, unless they placed one N in two ways.
std::vector<std::vector<Sourced>> split_by_placement(const std::vector<Sourced>& records) {
  std::map<SiteId, Placement> placements;
  const bool agree = std::ranges::all_of(records, [&](const Sourced& each) {
    const auto placement = placement_of(each);
    return placement == Placement{} ||
           placements.try_emplace(each.record->point.sites, placement).first->second == placement;
  });
  if (agree) return {records};
  std::map<const Provenance*, std::string> shapes;
  return group_in_order(records, [&](const Sourced& each) -> std::string_view {
    const auto [shape, fresh] = shapes.try_emplace(&each.launch());
    if (fresh) shape->second = shape_of(each.launch());
    return shape->second;
  });
}

std::vector<const Measurement*> distinct_repetitions(const std::vector<Sourced>& records) {
  std::multimap<int, const Measurement*> seen;
  std::vector<const Measurement*> distinct;
  for (const Sourced& each : records) {
    const Measurement& measured = each.record->measurement;
    const auto [first, last] = seen.equal_range(each.record->repetition);
    const bool copy = std::any_of(first, last, [&](const auto& other) {
      return other.second->status == measured.status && other.second->seconds == measured.seconds &&
             other.second->figures == measured.figures;
    });
    const bool run_again =
        measured.status == Status::skipped && std::ranges::any_of(records, [&](const Sourced& other) {
          return other.record->repetition == each.record->repetition &&
                 other.record->measurement.status != Status::skipped;
        });
    if (copy || run_again) continue;
    seen.emplace(each.record->repetition, &measured);
    distinct.push_back(&measured);
  }
  return distinct;
}

Estimate estimate_of(const Pooled& pooled) {
  Estimate estimate{.value = pooled.value, .trend = pooled.trend};
  if (pooled.margin) estimate.interval = {std::max(pooled.value - *pooled.margin, 0.0), pooled.value + *pooled.margin};
  return estimate;
}

void estimate_figures(Row& row, const std::vector<const Measurement*>& repetitions, double precision) {
  std::map<std::string_view, std::vector<double>> samples;
  for (const Measurement* sample : row.samples) {
    for (const auto& [name, figure] : sample->figures) samples[name].push_back(figure);
  }
  for (auto& [name, values] : samples) {
    // A type of message that a repetition does not list was not sent in it.
    if (name.find('.') != std::string_view::npos) values.resize(row.samples.size());
    const std::optional<Pooled> pooled = pool(row.samples, std::string(name), precision);
    Estimate estimate = pooled ? estimate_of(*pooled) : median_of(std::move(values));
    // Only a figure that decides the run's length has had the chance to stop drifting.
    const auto means = row.samples.front()->batch_means.find(std::string(name));
    if (means == row.samples.front()->batch_means.end() || !means->second.watched) estimate.trend = 0;
    row.figures.emplace_hint(row.figures.end(), name, estimate);
  }
  std::vector<std::string> worst{"clock_error_us"};
  for (const Column& column : row.schema->columns) {
    if (column.has(kTakesWorst)) worst.emplace_back(column.name);
    if (column.has(kSpansClocks)) worst.push_back(clock_error_name(column.name));
  }
  for (const std::string& name : worst) {
    for (const Measurement* repetition : repetitions) {
      const auto figure = repetition->figures.find(name);
      if (figure != repetition->figures.end()) row.figures[name] = {std::max(row.figures[name].value, figure->second)};
    }
  }
  if (row.schema->derive != nullptr) row.schema->derive(row);
}

Row make_row(const Schema& schema, const std::vector<Sourced>& records) {
  const std::vector<const Measurement*> repetitions = distinct_repetitions(records);
  const Measurement& worst = **std::ranges::max_element(repetitions, {}, &Measurement::status);
  Row row{.schema = &schema,
          .point = records.front().record->point,
          .status = worst.status,
          .detail = worst.detail,
          .repetitions = repetitions.size()};
  for (const Measurement* repetition : repetitions) {
    if (repetition->status == Status::ok) row.samples.push_back(repetition);
    else if (repetition->status == worst.status) ++row.failures;
  }
  if (row.samples.empty()) row.samples = repetitions;
  const Settings& settings = records.front().set->settings;
  const double precision = settings.contains("precision") ? parse_percentage(settings.at("precision"), "precision") : 0;
  estimate_figures(row, repetitions, precision);
  if (precision > 0) row.convergence = convergence_of(row.samples, precision);
  if (row.convergence && row.saturated()) row.convergence->drifts = true;
  return row;
}

/// Low load, then rising rates, then high load.
std::tuple<int, double, std::string> load_order(const std::string& load) {
  if (load == "low") return {0, 0, load};
  if (load == "high") return {2, 0, load};
  return {1, to_number(load.substr(0, load.find('/'))).value_or(0), load};
}

/// A row's own would differ by chance, and so reorder the rows when times are divided by it.
void share_message_time(Contest& contest) {
  std::vector<double> times;
  for (const Row& row : contest.rows) {
    const double time = row.value("message_us").value_or(0) + row.value("added_delay_us").value_or(0);
    if (time > 0) times.push_back(time);
  }
  if (times.empty()) return;
  const double median = median_of(times).value;
  for (Row& row : contest.rows) row.message_time = median;
}

Section make_section(const Schema& schema, const std::vector<Sourced>& records) {
  const Sourced& first = records.front();
  Section section{.schema = &schema, .engine = first.set->engine, .settings = first.set->settings};
  for (const auto& launch : group_in_order(records, [](const Sourced& each) { return &each.launch(); })) {
    const Provenance& provenance = launch.front().launch();
    if (std::ranges::none_of(section.launches, [&](const Provenance* known) { return *known == provenance; })) {
      section.launches.push_back(&provenance);
    }
  }
  std::map<std::pair<SiteId, decltype(load_order(""))>, Contest> contests;
  for (const auto& point : group_in_order(records, [](const Sourced& each) { return each.record->point; })) {
    const PointKey& key = point.front().record->point;
    const auto place = contests.try_emplace({key.sites, load_order(key.workload)}, Contest{key.sites, key.workload});
    place.first->second.rows.push_back(make_row(schema, point));
  }
  for (auto& [order, contest] : contests) {
    share_message_time(contest);
    rank(section, contest);
    section.contests.push_back(std::move(contest));
  }
  return section;
}

}  // namespace

const Estimate* Row::find(std::string_view figure) const {
  const auto found = figures.find(figure);
  return found == figures.end() ? nullptr : &found->second;
}

std::optional<double> Row::value(std::string_view figure) const {
  const Estimate* estimate = find(figure);
  return estimate != nullptr ? std::optional(estimate->value) : std::nullopt;
}

std::vector<double> Row::values(const std::string& figure) const {
  std::vector<double> all;
  for (const Measurement* sample : samples) {
    if (sample->figures.contains(figure)) all.push_back(sample->figures.at(figure));
  }
  return all;
}

std::string Row::text(const std::string& name) const {
  for (const Measurement* sample : samples) {
    if (sample->texts.contains(name)) return sample->texts.at(name);
  }
  return "";
}

double Row::clock_error(std::string_view figure) const {
  const Column* column = schema->find(figure);
  if (column == nullptr || !column->has(kSpansClocks)) return 0;
  return value(clock_error_name(figure)).value_or(value("clock_error_us").value_or(0));
}

bool Row::lost_in_clock_error(std::string_view figure) const {
  const double error = clock_error(figure);
  return error > 0 && value(figure).value_or(0) != 0 && value(figure) < error;
}

bool Row::ran_late() const { return value("lateness_us") > kMostLateShare * message_time.value_or(0); }

std::string Section::setting(const std::string& name) const { return settings.contains(name) ? settings.at(name) : ""; }

std::vector<const Row*> Section::rows() const {
  std::vector<const Row*> all;
  for (const Contest& contest : contests) {
    for (const Row& row : contest.rows) all.push_back(&row);
  }
  return all;
}

bool Section::has(std::string_view figure) const {
  return std::ranges::any_of(rows(), [&](const Row* row) { return row->find(figure) != nullptr; });
}

std::vector<SiteId> Section::site_counts() const {
  std::set<SiteId> counts;
  for (const Contest& contest : contests) counts.insert(contest.sites);
  return {counts.begin(), counts.end()};
}

std::vector<std::string> Section::workloads() const {
  std::set<std::string> distinct;
  for (const Contest& contest : contests) distinct.insert(contest.workload);
  std::vector<std::string> ordered(distinct.begin(), distinct.end());
  std::ranges::sort(ordered, {}, load_order);
  return ordered;
}

std::size_t count_hosts(const Provenance& launch) {
  return std::set<std::string_view>(launch.hosts.begin(), launch.hosts.end()).size();
}

std::vector<Section> summarise(std::span<const ResultSet> results, const Schemas& schemas) {
  std::vector<Sourced> records;
  for (const ResultSet& set : results) {
    for (const Record& record : set.records) records.push_back({&record, &set});
  }
  std::vector<Section> sections;
  for (const auto& alike : group_in_order(records, conditions_of)) {
    const std::string& family = alike.front().record->point.family;
    const auto schema = std::ranges::find(schemas, family, &Schema::name);
    if (schema == schemas.end())
      throw InputError("the results are of the family '{}', which this dmebench lacks", family);
    for (const auto& placed_alike : split_by_placement(alike)) sections.push_back(make_section(**schema, placed_alike));
  }
  std::ranges::stable_sort(sections, {},
                           [&](const Section& section) { return std::ranges::find(schemas, section.schema); });
  return sections;
}

}  // namespace dmebench::report
