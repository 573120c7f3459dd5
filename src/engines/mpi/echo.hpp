#pragma once

#include "engines/mpi/clock.hpp"
#include "engines/mpi/topology.hpp"
#include "engines/mpi/wait.hpp"

namespace dmebench::mpi {

/// Bare MPI messages bounced between site 0 and one other, with none of the engine in their way.
class Echo {
 public:
  /// Collective.
  explicit Echo(const Topology& topology) : topology_(&topology) {}

  /// The one-way time of a small message, in microseconds. The peer calls answer_timing().
  [[nodiscard]] double time_message(SiteId peer) const;
  void answer_timing() const;

  /// The tightest of several readings of the peer's clock. The peer calls answer_clock().
  [[nodiscard]] ClockSample read_clock(SiteId peer) const;
  void answer_clock() const;

 private:
  void send(SiteId to, Duration value) const;
  Duration receive(SiteId from) const;

  const Topology* topology_;
  Communicator communicator_;
};

}  // namespace dmebench::mpi
