#pragma once

#include <optional>

#include "engines/mpi/core_scheduler.hpp"
#include "engines/mpi/disturbance.hpp"
#include "engines/mpi/mailbox.hpp"

namespace dmebench::mpi {

/// How a rank spends the time until its next message or deadline.
class Waiter {
 public:
  Waiter(const Topology& topology, const Doorbells& bells, Mailbox& mailbox);

  /// Picks the way of waiting that suits a point of this many sites. Sites that block in MPI
  /// cannot pass a core on.
  void join(SiteId sites, bool blocking);
  /// Site 0 opens the run once all have joined, and closes it once all are quiet.
  void open() const;
  void close() const;
  /// Returns once the run is open and this site may run.
  void await_opening() const;
  /// The site calls this as its run starts.
  void start() { meter_.start(); }
  void leave();
  [[nodiscard]] CpuMeter& meter() { return meter_; }

  /// False only if a poll is sure to find nothing, which saves the call to MPI.
  [[nodiscard]] bool may_have_mail() {
    return !scheduler_ || std::exchange(just_woken_, false) || bells_->seat(topology_->self()).has_mail() ||
           mailbox_->busy();
  }
  /// Says whether wait() returns at once, so that its arguments are not worth working out.
  [[nodiscard]] bool spins() const { return spins_; }
  [[nodiscard]] bool schedules_core() const { return scheduler_.has_value(); }

  /// In a run. It may return early. `idle_for` is the time since the site last had anything to do.
  void wait(const RunClock& clock, Duration deadline, Duration waiting_since, Duration idle_for);
  /// In a run, for a site that has work without end.
  void give_way(const RunClock& clock);
  /// Outside a run, at next to no cost to the ranks that are in one. A rank may not sleep while another's
  /// one-sided call could be waiting for it.
  Letter await_letter(bool may_sleep = true);

 private:
  const Topology* topology_;
  const Doorbells* bells_;
  Mailbox* mailbox_;
  CpuMeter meter_;
  SiteId sites_ = 0;
  bool spins_ = false;
  /// A site that is woken early polls anyway, which brings MPI back into the cache before the message comes.
  bool just_woken_ = false;
  std::optional<CoreScheduler> scheduler_;
};

}  // namespace dmebench::mpi
