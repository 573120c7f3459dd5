#include "families/deadlock/plan.hpp"

#include "base/error.hpp"

namespace dmebench::deadlock {

Deployment::Deployment(std::shared_ptr<const Workload> workload, SiteId sites)
    : workload_(std::move(workload)), shares_(sites) {
  if (const SiteId needed = workload_->sites_needed(); needed > sites) {
    throw InputError("{}: site {} needs -n {} or more, not {}; sites are numbered from 0", workload_->highest_site_at,
                     needed - 1, needed, sites);
  }
  std::size_t dealt = 0;
  for (ProcessId process = 0; process < workload_->processes; ++process) {
    const auto placed = workload_->placed.find(process);
    homes_.push_back(placed != workload_->placed.end() ? placed->second : static_cast<SiteId>(dealt++ % sites));
    shares_[homes_.back()].processes.push_back(process);
  }
  if (!workload_->edges.empty()) preloaded_locks_.resize(workload_->processes);
  for (ResourceId resource = 0; resource < workload_->edges.size(); ++resource) {
    const auto [waiter, holder] = workload_->edges[resource];
    shares_[homes_[holder]].held.push_back(resource);
    shares_[homes_[waiter]].awaited.push_back(resource);
    ++preloaded_locks_[holder];
  }
}

}  // namespace dmebench::deadlock
