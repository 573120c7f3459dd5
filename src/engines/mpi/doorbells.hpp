#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "engines/mpi/topology.hpp"
#include "experiment/experiment.hpp"

namespace dmebench::mpi {

/// Shared memory that tells the ranks of the first host who has mail, so that they can sleep instead of polling.
/// It carries no message and nothing of an algorithm's state.
class Doorbells : Pinned {
 public:
  static constexpr SiteId kNobody = -1;

  struct alignas(64) Seat {
    /// The messages that were sent to the site with a ring, and how many of those it has received.
    std::atomic<std::uint32_t> rung;
    std::atomic<std::uint32_t> taken;
    /// Who is to be woken by the next ring.
    std::atomic<SiteId> listener{kNobody};
    /// A futex, which is 1 while the site sleeps.
    std::atomic<std::uint32_t> asleep;

    // For the scheduler of the site's core.
    std::atomic<bool> has_core;
    std::atomic<bool> dismissed;
    /// How many times running the site was given the core ahead of the longest waiter, and then sent nothing.
    std::atomic<int> silent_turns;
    std::atomic<bool> out_of_turn;
    std::atomic<Duration> deadline;
    std::atomic<Duration> waiting_since;

    [[nodiscard]] bool has_mail() const { return static_cast<std::int32_t>(rung - taken) > 0; }
    /// Only the site itself calls it, so it needs no locked instruction.
    void take() { taken.store(taken.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }
  };

  /// Collective.
  Doorbells(const World& world, const Topology& topology);
  ~Doorbells();

  /// Says whether the site has a seat. Those on other hosts have none.
  [[nodiscard]] bool seats(SiteId site) const { return seated_[site]; }
  [[nodiscard]] Seat& seat(SiteId site) const { return seats_[site]; }

  /// Call it after the send.
  void ring(SiteId site) const {
    ++seat(site).rung;
    if (const SiteId listener = seat(site).listener; listener != kNobody) wake(listener);
  }

  /// Sleeps until wake(), a signal or the timeout, unless `awaited()` holds already.
  void sleep(Duration timeout, auto awaited) const {
    seat(self_).asleep = 1;
    if (!awaited()) block(timeout);
    seat(self_).asleep.store(0, std::memory_order_relaxed);
  }
  [[gnu::noinline]] void wake(SiteId site) const;

 private:
  void block(Duration timeout) const;

  SiteId self_;
  std::span<Seat> seats_;
  std::vector<bool> seated_;
};

}  // namespace dmebench::mpi
