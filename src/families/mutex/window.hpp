#pragma once

#include <algorithm>

#include "families/mutex/piggyback.hpp"
#include "families/mutex/plan.hpp"

namespace dmebench::mutex {

/// At high load it lasts until every requester has had one more turn, so that no lock is timed on its favourites alone.
inline constexpr Phase kLastBatch = kStopping - 1;

/// How a run's least entries and least time are cut into a warm-up and batches. A batch ends once it has had its part
/// of both.
struct Window {
  /// Batches are whole numbers of `round` entries, so that a cost that repeats with each round comes out exact.
  Window(const MutexPlan& plan, std::uint64_t entries, std::uint64_t round) : time(plan.least_time) {
    constexpr int kMostSlots = kLastBatch - kFirstBatch;
    const std::uint64_t rounds =
        std::max<std::uint64_t>((entries + round - 1) / round, time > Duration::zero() ? 1 : 0);
    const std::uint64_t rounds_in_batch = std::max<std::uint64_t>((rounds + kMostSlots - 1) / kMostSlots, 1);
    const auto batches = static_cast<int>((rounds + rounds_in_batch - 1) / rounds_in_batch);
    batch = rounds_in_batch * round;
    step = kMostSlots / std::max(batches, 1);
    slots = step * batches;
    if (plan.traced || !plan.faults.faults.empty()) return;
    // Each requester's first turn or two go by the first arrangement of tokens and permissions.
    const std::uint64_t first_turns = plan.is_warm_started() ? 0 : plan.requesters.size();
    warm_up = std::max(rounds / kWindowOverWarmUp * round, first_turns);
    warm_time = time / kWindowOverWarmUp;
  }

  [[nodiscard]] Phase phase_at(Duration now) const {
    if (time == Duration::zero()) return kStopping;
    return now < warm_time ? kWarmingUp
                           : phase_of_slot(static_cast<std::uint64_t>((now - warm_time) * 1.0 * slots / time));
  }
  /// Of the entry that has this many before it.
  [[nodiscard]] Phase phase_after(std::uint64_t entries) const {
    return entries < warm_up ? kWarmingUp : phase_of_slot((entries - warm_up) / batch * step);
  }
  /// The furthest that one batch of entries may take the run.
  [[nodiscard]] Phase next(Phase phase) const {
    return phase_of_slot(phase < kFirstBatch ? 0 : phase - kFirstBatch + step);
  }

  std::uint64_t warm_up = 0;
  std::uint64_t batch;
  /// With few entries a batch takes `step` of the slots, so that the least time may still be cut finer.
  int step;
  int slots;
  Duration time;
  Duration warm_time{};

 private:
  [[nodiscard]] Phase phase_of_slot(std::uint64_t slot) const {
    return std::cmp_less(slot, slots) ? static_cast<Phase>(kFirstBatch + slot) : kStopping;
  }
};

}  // namespace dmebench::mutex
