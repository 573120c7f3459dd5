// What a result file holds. docs/results.md describes its JSON.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench::inline results {

/// From best to worst, so that a point's status is the greatest among its repetitions.
enum class Status : std::uint8_t { ok, over_budget, skipped, stalled, missed, unsafe, error };

std::string to_string(Status status);

/// One row of a table.
struct PointKey {
  std::string family;
  std::string algorithm;
  SiteId sites = 0;
  std::string workload;
  /// What the family calls its workloads, such as "load".
  std::string workload_label = "workload";

  /// "mutex/lamport/sites:4/load:high", which --benchmark_filter matches.
  [[nodiscard]] std::string name() const;
  friend auto operator<=>(const PointKey&, const PointKey&) = default;
};

/// What the batches of one run say of a figure that is a ratio of two sums.
struct BatchMeans {
  /// The ratio's denominator, by which runs are pooled.
  double weight = 0;
  /// With fewer than two, the standard error means nothing.
  std::uint32_t batches = 0;
  double standard_error = 0;
  /// How far the figure had yet to move, as far as the run shows. It is 0 if the run was steady.
  double drift = 0;
  /// The run's length is chosen for this figure.
  bool watched = false;
};

/// The outcome of one repetition of one point.
struct Measurement {
  Status status = Status::ok;
  /// Why the status is not ok: who waits for what, say.
  std::string detail;
  /// The entries or commits that were timed, and how long they took. Their ratio is Google Benchmark's time.
  std::uint64_t iterations = 0;
  double seconds = 0;
  /// By column name. A figure that does not apply is absent.
  std::map<std::string, double> figures;
  std::map<std::string, std::string> texts;
  /// By column name. Empty for a run that has no steady state, such as one with a fault.
  std::map<std::string, BatchMeans> batch_means;
  /// For a figure in which the clocks' errors mostly cancel: the share of the error that can remain. It is not saved,
  /// since an engine with several clocks turns it into a figure.
  std::map<std::string, double> clock_error_shares;
};

/// The figure that bounds the clocks' part in another: "sync_delay_clock_error_us" for "sync_delay_us".
std::string clock_error_name(std::string_view figure);

struct Provenance;

struct Record {
  PointKey point;
  int repetition = 0;
  Measurement measurement;
  /// Set if the record comes from a launch before its ResultSet's own, as on resuming.
  std::shared_ptr<const Provenance> earlier_launch;
};

/// Every option that shapes the figures, by its name without dashes, with defaults filled in. It leaves out
/// those that only choose points or repetitions. A file stands as its base name and a digest of what it said.
using Settings = std::map<std::string, std::string>;

/// Where and how one launch ran. It holds no path.
struct Provenance {
  std::string date;
  std::string version;
  std::string commit;
  std::string compiler;
  std::string mpi_library;  // empty in the simulator
  std::string processor;
  /// The host of each rank, in the order in which sites take them.
  std::vector<std::string> hosts;
  /// The physical cores and the hardware threads that the launch was allowed, over all its machines.
  int cores = 0;
  int threads = 0;
  /// The first rank's cgroup quota, in CPUs. 0 if there is none.
  double cpu_quota = 0;
  /// The CPU that each of `hosts` was bound to, or -1, and what those CPUs come to, in words.
  std::vector<int> cpus;
  std::string binding;
  /// What MPI chose to carry messages, such as "ob1 over vader, tcp".
  std::string transport;

  friend bool operator==(const Provenance&, const Provenance&) = default;
};

struct ResultSet {
  std::string engine;  // "mpi" or "sim"
  Settings settings;
  Provenance provenance;
  std::vector<Record> records;
};

}  // namespace dmebench::inline results
