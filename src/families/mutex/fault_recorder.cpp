#include "families/mutex/fault_recorder.hpp"

#include <algorithm>

namespace dmebench::mutex {

void FaultRecorder::entered(const Visit& visit, std::uint64_t number, bool uncontested) {
  constexpr std::size_t kWaitsKept = 16;
  const std::uint32_t generation = Piggyback::generation_of(number);
  if (tenures_.empty() || tenures_.back().generation != generation) {
    tenures_.push_back({.site = site_, .generation = generation, .first_entry = visit.entered});
    if (visit.requested < generation_began_) tenures_.back().held_up_since = visit.requested;
  }
  ++tenures_.back().entries;
  tenures_.back().highest_number = Piggyback::place_of(number);
  // One entry past the end closes a gap that outlasted the run. More would only widen the bins.
  if (!uncontested && !std::exchange(entered_past_end_, visit.entered > plan_->end)) log_->timeline.add(visit.entered);

  const Span wait{visit.requested, visit.entered};
  if (waits_.size() < kWaitsKept) waits_.push_back(wait);
  else if (Span& least = *std::ranges::min_element(waits_, {}, &Span::length); least.length() < wait.length())
    least = wait;
}

void FaultRecorder::left(const Visit& visit, Duration now) {
  constexpr std::size_t kExitsKept = 1024;
  Tenure& tenure = tenures_.back();
  if (tenure.exits.size() < kExitsKept) tenure.exits.push_back(now);
  else tenure.exits[tenure.entries % kExitsKept] = now;
  if (visit.arrived < plan_->steady_from || visit.arrived > plan_->end) return;
  ++log_->late_arrivals;
  log_->late_arrivals_served_at = std::max(log_->late_arrivals_served_at, now);
}

void FaultRecorder::hand_in() {
  log_->tenures.insert(log_->tenures.end(), tenures_.begin(), tenures_.end());
  log_->long_waits.insert(log_->long_waits.end(), waits_.begin(), waits_.end());
}

}  // namespace dmebench::mutex
