#include "families/mutex/recorder.hpp"

namespace dmebench::mutex {

void Recorder::log_entry(std::uint64_t number, Duration end_of_run) {
  const std::uint32_t generation = Piggyback::generation_of(number);
  if (tenures_.empty() || tenures_.back().generation != generation) {
    tenures_.push_back({.site = summary_.site, .generation = generation, .first_entry = visit_.entered});
  }
  ++tenures_.back().entries;
  tenures_.back().highest_number = Piggyback::place_of(number);
  // One entry past the end closes a gap that outlasted the run. More would only widen the bins.
  if (!std::exchange(entered_past_end_, visit_.entered > end_of_run)) tally_->entry_log.timeline.add(visit_.entered);
}

void Recorder::log_exit(Duration time) {
  constexpr std::size_t kExitsKept = 1024;
  Tenure& tenure = tenures_.back();
  if (tenure.exits.size() < kExitsKept) tenure.exits.push_back(time);
  else tenure.exits[tenure.entries % kExitsKept] = time;
}

void Recorder::hand_in(const SafetyMonitor& monitor) {
  summary_.entries = monitor.entries();
  summary_.highest_number = monitor.number();
  tally_->sites.push_back(summary_);
  tally_->entry_log.tenures.insert(tally_->entry_log.tenures.end(), tenures_.begin(), tenures_.end());
}

}  // namespace dmebench::mutex
