#pragma once

#include "families/deadlock/findings.hpp"
#include "families/deadlock/oracle.hpp"
#include "results/steady_state.hpp"

namespace dmebench::deadlock {

/// The figures of a closed loop, over the time from the end of the warm-up until the first process stops.
class SteadyWindow {
 public:
  SteadyWindow(const DeadlockPlan& plan, const std::vector<LogEntry>& log);

  /// Takes each entry of the log, with the oracle's ruling on it.
  void read(const LogEntry& entry, const std::optional<Ruling>& ruling);
  /// Does nothing for a single case, or for a run too short to have a window.
  void add_figures(const std::vector<SiteFindings>& sites, Measurement& measurement);

 private:
  struct Batch {
    double commits = 0;
    double aborts = 0;
    double deadlocks = 0;
    double phantoms = 0;
    double detection_us = 0;
    double control_messages = 0;
  };

  /// Null outside the window.
  Batch* batch_at(Duration time);

  bool detects_;
  Duration start_{};
  Duration width_{};
  std::array<Batch, kBatches> batches_{};
};

}  // namespace dmebench::deadlock
