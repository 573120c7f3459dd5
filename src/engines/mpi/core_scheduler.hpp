#pragma once

#include "engines/mpi/clock.hpp"
#include "engines/mpi/doorbells.hpp"

namespace dmebench::mpi {

/// Shares one core among the sites that are pinned to it. One of them has it, and the rest sleep. When that one has
/// nothing to do, it watches their doorbells and deadlines and passes the core straight to the one that needs it. So
/// the kernel never runs a rank that has no work, and no message pays for waking an idle core or interrupting another.
class CoreScheduler {
 public:
  struct Needs {
    Duration deadline = kNever;
    Duration waiting_since = kNever;
    /// The messages that the site has sent so far.
    std::uint64_t sent = 0;
  };

  CoreScheduler(const Doorbells& bells, const Topology& topology, SiteId sites);

  /// For site 0, once every site has its scheduler: gives each core to its first site.
  static void open(const Doorbells& bells, const Topology& topology, SiteId sites);
  /// For site 0: wakes every site, which from then on runs when it likes.
  static void close(const Doorbells& bells, SiteId sites);

  /// Returns when this site first has the core.
  void await_turn() const;
  /// Returns when this site has the core, because it has mail, its deadline has come, or it is likely to be next.
  void wait(const RunClock& clock, const Needs& needs);
  /// Lets another site that has work go first.
  void give_way(const RunClock& clock);

 private:
  struct Choice {
    SiteId site = Doorbells::kNobody;
    Duration next_deadline = kNever;
  };

  [[nodiscard]] Choice choose(Duration now, SiteId except) const;
  [[nodiscard]] SiteId longest_waiter() const;
  [[nodiscard]] bool only_listens(SiteId site, Duration now) const;
  void publish(const Needs& needs);
  void pass_to(SiteId site);
  void nap(Duration length) const;

  const Doorbells* bells_;
  SiteId self_;
  /// The sites of this core, starting after this one and ending with it.
  std::vector<SiteId> members_;
  Needs last_;
  int waits_this_turn_ = 0;
  unsigned choices_ = 1;
};

}  // namespace dmebench::mpi
