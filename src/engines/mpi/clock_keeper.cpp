#include "engines/mpi/clock_keeper.hpp"

namespace dmebench::mpi {

void ClockKeeper::refresh(SiteId sites) {
  constexpr Duration kFreshFor = std::chrono::milliseconds(100);
  for (SiteId site = 1; site < sites; ++site) {
    if (topology_->clock_of(site) != site) continue;
    Clock& clock = clocks_[site];
    if (local_time() < clock.next_reading) continue;
    mailbox_->send(site, Tag::synchronise, {});
    mailbox_->flush();
    clock.estimator.add(echo_->read_clock(site));
    clock.model = clock.estimator.model();
    clock.next_reading = local_time() + kFreshFor;
  }
}

ClockModel ClockKeeper::model_of(SiteId site) const {
  const auto clock = clocks_.find(topology_->clock_of(site));
  return clock == clocks_.end() ? ClockModel{} : clock->second.model;
}

Duration ClockKeeper::error_bound(SiteId sites) const {
  Duration worst{};
  Duration second{};
  for (const auto& [site, clock] : clocks_) {
    if (site < sites) second = std::max(second, clock.model.error_at(local_time()));
    if (second > worst) std::swap(second, worst);
  }
  return worst + second;
}

}  // namespace dmebench::mpi
