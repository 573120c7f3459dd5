#pragma once

#include <map>

#include "engines/mpi/echo.hpp"
#include "engines/mpi/mailbox.hpp"

namespace dmebench::mpi {

/// Site 0's knowledge of the other clocks. Sites that share its own need none, and have no error.
class ClockKeeper {
 public:
  ClockKeeper(const Topology& topology, Mailbox& mailbox, const Echo& echo)
      : topology_(&topology), mailbox_(&mailbox), echo_(&echo) {}

  /// Reads each clock that the first `sites` use, unless that was done a moment ago.
  void refresh(SiteId sites);
  [[nodiscard]] ClockModel model_of(SiteId site) const;
  /// How far out a time between any two of the first `sites` can have been, in the run that has just `ended`.
  Duration error_bound(SiteId sites, Duration ended);

 private:
  struct Clock {
    ClockEstimator estimator;
    ClockModel model;
    Duration next_reading{};
  };

  ClockSample read(SiteId site);

  const Topology* topology_;
  Mailbox* mailbox_;
  const Echo* echo_;
  std::map<SiteId, Clock> clocks_;
};

}  // namespace dmebench::mpi
