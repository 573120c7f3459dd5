#pragma once

#include "families/mutex/tally.hpp"

namespace dmebench::mutex {

/// What a site adds to the entry log, in a run where sites can fail.
class FaultRecorder {
 public:
  FaultRecorder(SiteId site, const faults::FaultPlan& plan, EntryLog& log) : site_(site), plan_(&plan), log_(&log) {}

  void begin_generation(Duration now) { generation_began_ = now; }
  void entered(const Visit& visit, std::uint64_t number, bool uncontested);
  void left(const Visit& visit, Duration now);
  /// The last call.
  void hand_in();

 private:
  SiteId site_;
  const faults::FaultPlan* plan_;
  EntryLog* log_;
  std::vector<Tenure> tenures_;
  /// The longest few.
  std::vector<Span> waits_;
  Duration generation_began_{};
  bool entered_past_end_ = false;
};

}  // namespace dmebench::mutex
