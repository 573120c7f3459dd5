#pragma once

#include <memory>

#include "experiment/network.hpp"
#include "families/deadlock/workload.hpp"

namespace dmebench::deadlock {

enum class VictimRule : std::uint8_t { youngest, fewest_locks };
/// Whether a victim gives up all its locks, or only the first contested one and those after it.
enum class Resolution : std::uint8_t { abort, preempt };

/// One site's part of the method stops.
struct DetectorCrash {
  SiteId site = 0;
  Duration at{};
};

/// Where a workload's processes and resources live, for one number of sites.
class Deployment {
 public:
  /// An InputError if a file names a site that is not there.
  Deployment(std::shared_ptr<const Workload> workload, SiteId sites);

  [[nodiscard]] const Workload& workload() const { return *workload_; }
  [[nodiscard]] SiteId sites() const { return static_cast<SiteId>(shares_.size()); }
  [[nodiscard]] SiteId home_of(ProcessId process) const { return homes_[process]; }
  [[nodiscard]] SiteId site_of(ResourceId resource) const {
    return workload_->edges.empty() ? static_cast<SiteId>(resource % shares_.size())
                                    : homes_[workload_->edges[resource].second];
  }

  /// What one site starts with.
  struct Share {
    std::vector<ProcessId> processes;
    /// The preloaded edges whose holder, and whose waiter, is here.
    std::vector<ResourceId> held;
    std::vector<ResourceId> awaited;
  };
  [[nodiscard]] const Share& share_of(SiteId site) const { return shares_[site]; }
  [[nodiscard]] std::uint32_t preloaded_locks(ProcessId process) const {
    return preloaded_locks_.empty() ? 0 : preloaded_locks_[process];
  }

 private:
  std::shared_ptr<const Workload> workload_;
  std::vector<SiteId> homes_;
  std::vector<Share> shares_;
  std::vector<std::uint32_t> preloaded_locks_;
};

/// One run, in full.
struct DeadlockPlan {
  const DeadlockInfo* method = nullptr;
  std::shared_ptr<const Deployment> deployment;
  VictimRule victim = VictimRule::youngest;
  Resolution resolution = Resolution::abort;
  std::vector<DetectorCrash> crashes;
  /// Whether a victim tries again.
  bool restarts = true;
  Network network;
  /// The work after each lock is granted.
  Duration hold = std::chrono::microseconds(10);
  Duration detect_every = std::chrono::milliseconds(1);
  /// Times the usual budget of work.
  double effort = 1;
  /// From then on no transaction starts or restarts.
  Duration horizon = Duration::max();
  std::uint64_t seed = 1;
  bool traced = false;

  [[nodiscard]] const Workload& workload() const { return deployment->workload(); }
  [[nodiscard]] SiteId sites() const { return deployment->sites(); }
};

}  // namespace dmebench::deadlock
