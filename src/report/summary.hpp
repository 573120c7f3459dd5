// From repetitions to rows, which every table, plot and comparison starts from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/statistics.hpp"
#include "results/steady_state.hpp"

namespace dmebench::report {

struct Schema;
using Schemas = std::vector<const Schema*>;

enum class Standing : std::uint8_t { behind, tied, best };

/// One point. It refers to the results that it was made from.
struct Row {
  const Schema* schema = nullptr;
  PointKey point;
  /// The worst of any repetition, with that repetition's detail and how many ended so.
  Status status = Status::ok;
  std::string detail;
  std::size_t failures = 0;
  std::size_t repetitions = 0;
  /// The repetitions that give the figures: those that were ok, if any was.
  std::vector<const Measurement*> samples;
  std::map<std::string, Estimate, std::less<>> figures;
  Standing standing = Standing::behind;
  /// Absent in results that had no --precision.
  std::optional<Convergence> convergence;
  /// The time of one message, added delay included. It is the same for all rows of a contest.
  std::optional<double> message_time;
  /// Much of the throughput comes from one site entering again while others want the lock.
  bool reenters = false;

  [[nodiscard]] const Estimate* find(std::string_view figure) const;
  [[nodiscard]] std::optional<double> value(std::string_view figure) const;
  /// The figure of each sample that has it.
  [[nodiscard]] std::vector<double> values(const std::string& figure) const;
  /// From the first sample that has it. Empty if none has.
  [[nodiscard]] std::string text(const std::string& name) const;

  /// How far the clocks can have put the figure out.
  [[nodiscard]] double clock_error(std::string_view figure) const;
  /// Whether the figure spans two clocks, and is smaller than the error between them.
  [[nodiscard]] bool lost_in_clock_error(std::string_view figure) const;
  /// Whether messages were delivered so long after their added delay that the times tell of the machine.
  [[nodiscard]] bool ran_late() const;
  [[nodiscard]] bool unsettled() const { return convergence && !convergence->settled(); }
  [[nodiscard]] bool drifts() const { return convergence && convergence->drifts; }
  [[nodiscard]] bool flawed() const { return !text("flaw").empty(); }
  [[nodiscard]] bool saturated() const { return value("saturated") >= 0.5; }
};

struct Measure {
  std::string figure;
  std::string words;
  bool higher_is_better = false;
};

/// The algorithms at one N and load, best first.
struct Contest {
  SiteId sites = 0;
  std::string workload;
  Measure measure;
  std::vector<Row> rows;
  /// False if the order might be noise: real timings with too few repetitions to show how the machine varies.
  bool confirmed = true;
};

/// Results that may be compared: one family, engine, set of options, build and kind of machine.
struct Section {
  const Schema* schema = nullptr;
  std::string engine;
  Settings settings;
  std::vector<const Provenance*> launches;
  /// By N, then by load.
  std::vector<Contest> contests;

  /// Empty if it is not set.
  [[nodiscard]] std::string setting(const std::string& name) const;
  [[nodiscard]] std::vector<const Row*> rows() const;
  [[nodiscard]] bool has(std::string_view figure) const;
  [[nodiscard]] bool under_fault() const { return !setting("fault").empty() && setting("fault") != "none"; }
  /// Each once, in the order of the contests.
  [[nodiscard]] std::vector<SiteId> site_counts() const;
  [[nodiscard]] std::vector<std::string> workloads() const;
};

/// A repetition that appears twice, as in a file and its copy, counts once. Sections are in the order of
/// `schemas`. An InputError if a record is of none of those families.
std::vector<Section> summarise(std::span<const ResultSet> results, const Schemas& schemas);

std::size_t count_hosts(const Provenance& launch);

}  // namespace dmebench::report
