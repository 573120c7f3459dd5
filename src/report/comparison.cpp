#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "report/conditions.hpp"
#include "report/grid.hpp"

namespace dmebench::report {
namespace {

constexpr double kSignificance = 0.05;
/// The machine changed if a bare message did by this share of a whole message's time, added delay included,
constexpr double kMessageShare = 0.1;
/// or by this factor. One virtual machine was seen to wander by a factor of 3.5 within seconds.
constexpr double kMessageFactor = 5;
constexpr double kLatenessFactor = 2;

bool same_kind(const Section& first, const Section& second) {
  return first.schema == second.schema && first.engine == second.engine;
}

bool same_options(const Section& first, const Section& second) {
  Settings theirs = second.settings;
  if (theirs.contains("seed")) theirs["seed"] = first.setting("seed");
  return same_kind(first, second) && first.settings == theirs;
}

bool same_launch_size(const Section& first, const Section& second) {
  const Provenance& ours = *first.launches.front();
  const Provenance& theirs = *second.launches.front();
  return same_options(first, second) && ours.hosts.size() == theirs.hosts.size() &&
         count_hosts(ours) == count_hosts(theirs);
}

bool same_launch(const Section& first, const Section& second) {
  const Provenance& ours = *first.launches.front();
  const Provenance& theirs = *second.launches.front();
  return same_launch_size(first, second) && std::tie(ours.transport, ours.cpu_quota, ours.binding) ==
                                                std::tie(theirs.transport, theirs.cpu_quota, theirs.binding);
}

/// By the loosest likeness that picks one section on each side, so that two plain files may differ in an option.
const Section* counterpart(const Section& section, std::span<const Section> own, std::span<const Section> others) {
  for (const auto likeness : {same_kind, same_options, same_launch_size, same_launch}) {
    const auto alike = [&](const Section& other) { return likeness(section, other); };
    if (std::ranges::count_if(own, alike) == 1 && std::ranges::count_if(others, alike) == 1) {
      return &*std::ranges::find_if(others, alike);
    }
  }
  return nullptr;
}

/// By N, since sites on more hosts have slower messages.
std::map<SiteId, double> bare_message_times(const Section& section) {
  std::map<SiteId, std::vector<double>> samples;
  for (const Row* row : section.rows()) {
    for (const double time : row->values("message_us")) samples[row->point.sites].push_back(time);
  }
  std::map<SiteId, double> medians;
  for (auto& [sites, times] : samples) medians[sites] = median_of(std::move(times)).value;
  return medians;
}

/// Empty if they are alike. A launch that names no transport is from before either it or the quota was recorded.
std::string launch_difference(const Provenance& before, const Provenance& after) {
  if (before.processor != after.processor) return "the processors differ";
  if (before.transport.empty() || after.transport.empty()) return "";
  if (before.transport != after.transport) {
    return fmt::format("MPI's transport was '{}', and is now '{}'", before.transport, after.transport);
  }
  const auto quota = [](const Provenance& launch) { return launch.cpu_quota > 0 ? rounded(launch.cpu_quota) : "none"; };
  if (before.cpu_quota == after.cpu_quota) return "";
  return fmt::format("the CPU quota was {}, and is now {}", quota(before), quota(after));
}

class Machines {
 public:
  Machines(const Section& before, const Section& after)
      : simulated_(before.engine == "sim"),
        unlike_launches_(launch_difference(*before.launches.front(), *after.launches.front())),
        before_(bare_message_times(before)),
        after_(bare_message_times(after)) {}

  /// Empty if nothing shows a change of machine.
  [[nodiscard]] std::string difference(const Change& change) const {
    if (simulated_) return "";
    if (!unlike_launches_.empty()) return "the machine changed: " + unlike_launches_;
    const SiteId sites = change.before->point.sites;
    for (const std::string_view figure : kPlacementFigures) {
      const std::optional<double> before = change.before->value(figure);
      const std::optional<double> after = change.after->value(figure);
      if (before && after && before != after) {
        return fmt::format(
            "the machine changed: the sites had other numbers of hosts or cores ({} was {}, and is now {})", figure,
            *before, *after);
      }
    }
    if (disturbed(*change.before) || disturbed(*change.after)) {
      const char* run = disturbed(*change.after) ? "the new run" : "the old run";
      return fmt::format("competing load: other programs or a hypervisor took the sites' cores during {}",
                         disturbed(*change.before) && disturbed(*change.after) ? "both runs" : run);
    }
    const auto [earlier, later] =
        std::minmax({change.before->value("lateness_us"), change.after->value("lateness_us")});
    if (earlier && *later > kLatenessFactor * *earlier && (change.before->ran_late() || change.after->ran_late())) {
      return fmt::format("the machine changed: busy cores made messages {} µs late in one run, and {} µs in the other",
                         rounded(*later), rounded(*earlier));
    }
    if (!before_.contains(sites) || !after_.contains(sites)) return "";
    const auto [least, greatest] = std::minmax(before_.at(sites), after_.at(sites));
    const double whole = least + change.before->value("added_delay_us").value_or(0);
    if (greatest - least <= kMessageShare * whole && greatest <= kMessageFactor * least) return "";
    return fmt::format("the machine changed: a bare message took {} µs, and now {} µs", rounded(before_.at(sites)),
                       rounded(after_.at(sites)));
  }

 private:
  bool simulated_;
  std::string unlike_launches_;
  std::map<SiteId, double> before_;
  std::map<SiteId, double> after_;
};

/// Runs the test, and gives a reason if its result must not decide.
void examine(Change& change, const Machines& machines) {
  if (change.before->status != Status::ok || change.after->status != Status::ok) {
    if (change.before->status == Status::ok && change.after->status != Status::skipped)
      change.verdict = Direction::failed;
    change.reason =
        fmt::format("it was {}, and is now {}", to_string(change.before->status), to_string(change.after->status));
    return;
  }
  const std::string& figure = change.measure->figure;
  const std::vector<double> before = change.before->values(figure);
  const std::vector<double> after = change.after->values(figure);
  if (before.empty() || after.empty() || std::ranges::min(before) <= 0 || std::ranges::min(after) <= 0) {
    change.reason = "a figure is zero or absent";
  } else if (change.before->lost_in_clock_error(figure) || change.after->lost_in_clock_error(figure)) {
    change.reason = "a figure is within the clocks' error";
  } else {
    change.test = rank_test(before, after);
    change.reason = machines.difference(change);
  }
}

SectionChanges match_rows(const Section& before, const Section& after) {
  std::map<PointKey, const Row*> earlier;
  for (const Row* row : before.rows()) earlier[row->point] = row;
  const Machines machines(before, after);
  SectionChanges matched{&before, &after};
  for (const Contest& contest : after.contests) {
    for (const Row& row : contest.rows) {
      if (!earlier.contains(row.point)) continue;
      examine(matched.changes.emplace_back(Change{earlier[row.point], &row, &contest.measure}), machines);
    }
  }
  return matched;
}

std::size_t repetitions_needed(std::size_t tests) {
  std::size_t repetitions = 1;
  while (least_p_value(repetitions, repetitions) * static_cast<double>(tests) > kSignificance) ++repetitions;
  return repetitions;
}

void decide(Change& change, std::size_t tests, double threshold) {
  if (!change.reason.empty()) return;
  const RankTest& test = *change.test;
  if (test.p_value > kSignificance || !test.ratio.interval) {
    const double least = least_p_value(change.before->samples.size(), change.after->samples.size());
    change.reason = least * static_cast<double>(tests) > kSignificance
                        ? fmt::format("too few repetitions: a comparison of this many rows takes {} on each side",
                                      repetitions_needed(tests))
                        : "no difference stands out from the noise";
    return;
  }
  const bool rose = test.ratio.interval->low > 1 + threshold;
  if (rose || test.ratio.interval->high < 1 / (1 + threshold)) {
    change.verdict = rose == change.measure->higher_is_better ? Direction::faster : Direction::slower;
  } else {
    change.reason = fmt::format("the change may be under the --threshold of {}%", rounded(100 * threshold));
  }
}

std::size_t count_rows(std::span<const Section> sections) {
  std::size_t rows = 0;
  for (const Section& section : sections) rows += section.rows().size();
  return rows;
}

}  // namespace

Comparison compare(std::span<const Section> before, std::span<const Section> after, double threshold) {
  Comparison comparison{.unmatched = count_rows(before) + count_rows(after)};
  for (const Section& section : after) {
    const Section* earlier = counterpart(section, after, before);
    if (earlier == nullptr) continue;
    SectionChanges matched = match_rows(*earlier, section);
    comparison.unmatched -= 2 * matched.changes.size();
    if (!matched.changes.empty()) comparison.sections.push_back(std::move(matched));
  }
  if (comparison.sections.empty()) {
    throw InputError(
        "the two files have no point in common: the same engine, algorithm, N and load, in runs that pair up");
  }

  std::vector<Change*> tested;
  std::vector<double> p_values;
  for (SectionChanges& section : comparison.sections) {
    for (Change& change : section.changes) {
      if (!change.test) continue;
      tested.push_back(&change);
      p_values.push_back(change.test->p_value);
    }
  }
  p_values = corrected(p_values);
  for (std::size_t index = 0; index < tested.size(); ++index) {
    tested[index]->test->p_value = p_values[index];
    decide(*tested[index], tested.size(), threshold);
  }
  return comparison;
}

}  // namespace dmebench::report
