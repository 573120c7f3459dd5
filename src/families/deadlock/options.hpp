// The options that say what a deadlock run does. `deadlock`, `check` and `trace` share them.
#pragma once

#include "families/deadlock/plan.hpp"
#include "families/option.hpp"
#include "results/record.hpp"

namespace dmebench::deadlock {

struct DeadlockOptions {
  OptionText workload, graph, columns, schedule, model, victim, resolve, detect_every;
  std::vector<std::string> faults;
  OptionText transactions, concurrency, size, batch, resources, skew, shared, upgrade, length;

  std::vector<Option> options();
  /// It stands apart, since `check` has no clock.
  Option fault_option();
};

/// It stands apart, since `check` has no clock.
inline Option hold_option(OptionText& hold) {
  return {"--hold", "TIME", "Work after each lock is granted (10us)", &hold};
}

/// What `check` and `trace` run unless told otherwise: a ring, or one round of whichever workload is named.
WorkloadShape small_workload(const DeadlockInfo& method);

/// Those options, with any file read and checked.
class DeadlockChoice {
 public:
  /// `usual` is the workload if none is given. `longest_delay` sets the default of --detect-every.
  DeadlockChoice(const DeadlockOptions& options, const OptionText& hold, const WorkloadShape& usual,
                 Duration longest_delay = {});

  /// The number of sites that suits a file, if there is a file. It passes `most` only if the file names more.
  [[nodiscard]] std::optional<SiteId> file_sites(SiteId most) const;
  /// All but the method, the network and the seed.
  [[nodiscard]] DeadlockPlan plan(SiteId sites) const;
  [[nodiscard]] std::string workload_name() const { return describe(shape_.kind); }
  [[nodiscard]] Settings settings() const;

 private:
  void read_kind(const DeadlockOptions& options);
  void read_shape(const DeadlockOptions& options);

  WorkloadShape shape_;
  std::shared_ptr<const Workload> file_;
  DeadlockPlan base_;
};

}  // namespace dmebench::deadlock
