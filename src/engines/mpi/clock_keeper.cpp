#include "engines/mpi/clock_keeper.hpp"

namespace dmebench::mpi {

void ClockKeeper::refresh(SiteId sites) {
  for (SiteId site = 1; site < sites; ++site) {
    if (topology_->clock_of(site) == site && local_time() >= clocks_[site].next_reading) read(site);
  }
}

ClockSample ClockKeeper::read(SiteId site) {
  constexpr Duration kFreshFor = std::chrono::milliseconds(100);
  mailbox_->send(site, Tag::synchronise, {});
  mailbox_->flush();
  const ClockSample sample = echo_->read_clock(site);
  Clock& clock = clocks_[site];
  clock.estimator.add(sample);
  clock.model = clock.estimator.model();
  clock.next_reading = local_time() + kFreshFor;
  return sample;
}

ClockModel ClockKeeper::model_of(SiteId site) const {
  const auto clock = clocks_.find(topology_->clock_of(site));
  return clock == clocks_.end() ? ClockModel{} : clock->second.model;
}

Duration ClockKeeper::error_bound(SiteId sites, Duration ended) {
  Duration worst{};
  Duration second{};
  for (const auto& [site, clock] : clocks_) {
    if (site >= sites) break;
    const ClockModel used = clock.model;
    Duration error = used.error_at(ended);
    // Where most of that is drift that may have happened, one more reading shows how much did.
    if (error > 2 * used.error) error = std::min(error, used.error_until(read(site)));
    second = std::max(second, error);
    if (second > worst) std::swap(second, worst);
  }
  return worst + second;
}

}  // namespace dmebench::mpi
