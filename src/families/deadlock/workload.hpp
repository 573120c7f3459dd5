// What the processes do, whichever method handles their deadlocks.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dmebench/deadlock_method.hpp"

namespace dmebench::deadlock {

enum class WorkloadKind : std::uint8_t { transactions, philosophers, ring, messages, graph, schedule };

struct Workload {
  WorkloadKind kind = WorkloadKind::transactions;
  WaitModel model = WaitModel::all;
  ProcessId processes = 0;
  ResourceId resources = 0;
  /// No transaction ever waits for more than one other.
  bool single_waits = true;
  /// A transaction may ask for a lock that it holds already, as shared.
  bool upgrades = false;
  /// The steps of a process's transaction of that number, or nothing once it has no more.
  std::function<std::optional<LockSteps>(ProcessId, std::uint32_t number, std::uint64_t seed)> script;
  /// The scripts never end, and the plan's horizon does it for them.
  bool endless = false;
  /// The locks that all scripts take in all, or in the shortest run if they are endless.
  double locks = 0;

  // The rest is for files.
  std::vector<std::string> process_names;
  std::vector<std::string> resource_names;
  std::map<ProcessId, SiteId> placed;
  /// Where the file names its highest site.
  std::string highest_site_at;
  /// Waits that stand from the start, as (waiter, holder). The index is the resource, which lives with its holder.
  std::vector<std::pair<ProcessId, ProcessId>> edges;
  /// Whose step or commit each row of a schedule is.
  std::vector<ProcessId> turns;
  /// How the file stands in a result's settings.
  std::string setting;
  /// Of a graph: the names on cycles or in knots, and the same in sentences, with who is behind them and what to abort.
  std::string deadlocked;
  std::string diagnosis;
  /// What the reader has to say about the file.
  std::vector<std::string> notes;

  [[nodiscard]] bool from_file() const { return kind >= WorkloadKind::graph; }
  [[nodiscard]] std::string process_name(ProcessId process) const;
  [[nodiscard]] std::string resource_name(ResourceId resource) const;
  /// The fewest sites that hold every placed process.
  [[nodiscard]] SiteId sites_needed() const;
};

/// The options of the built-in workloads.
struct WorkloadShape {
  WorkloadKind kind = WorkloadKind::transactions;
  WaitModel model = WaitModel::all;
  /// For each process.
  std::uint32_t transactions = 20;
  /// They go on past that number.
  bool endless = false;
  /// Processes at each site.
  std::uint32_t concurrency = 2;
  /// The locks of a transaction, or the processes of a group that exchanges messages.
  std::uint32_t size = 4;
  /// How many a transaction asks for at once.
  std::uint32_t batch = 2;
  /// By default, kResourcesPerProcess for each process.
  std::optional<ResourceId> resources;
  /// The exponent of Zipf's law over the resources.
  double skew = 0.5;
  /// The chance that a lock is shared.
  double shared = 0.25;
  /// The chance that a shared lock is upgraded, after the other locks are taken.
  double upgrade = 0;
  /// Of a ring or a table of philosophers. By default, one for each site.
  std::optional<ProcessId> length;

  static constexpr ResourceId kResourcesPerProcess = 16;
};

/// An InputError if it is past a limit.
Workload make_workload(const WorkloadShape& shape, SiteId sites);

}  // namespace dmebench::deadlock
