#pragma once

#include "engines/mpi/clock.hpp"
#include "engines/mpi/doorbells.hpp"

namespace dmebench {

/// Shares one core among a block of sites. One of them has it, and the rest sleep. When that one has nothing to do,
/// it watches their doorbells and deadlines and passes the core straight to the one that needs it. So the kernel never
/// runs a rank that has no work, and no message pays for waking an idle core or interrupting another.
class CoreRota {
 public:
  CoreRota(const Doorbells& bells, const Topology& topology, SiteId sites);

  /// For site 0, once every site has its rota: gives each core to its first site.
  static void open(const Doorbells& bells, const Topology& topology, SiteId sites);
  /// For site 0: wakes every site, which from then on runs when it likes.
  static void close(const Doorbells& bells, SiteId sites);

  /// Returns when this site first has the core.
  void await_turn() const;
  /// Returns when this site has mail or its deadline has come, and it has the core.
  void wait(const RunClock& clock, Duration deadline, Duration waiting_since);
  /// Lets another site that has work go first.
  void give_way(const RunClock& clock);

 private:
  struct Choice {
    SiteId site = Doorbells::kNobody;
    Duration next_deadline = kNever;
  };

  [[nodiscard]] Choice choose(Duration now, SiteId except) const;
  void pass_to(SiteId site);
  void nap(Duration length) const;

  const Doorbells* bells_;
  SiteId self_;
  SiteId first_;
  SiteId end_;
  int waits_this_turn_ = 0;
  unsigned choices_ = 1;
};

}  // namespace dmebench
