#pragma once

#include "experiment/experiment.hpp"
#include "families/mutex/plan.hpp"
#include "families/mutex/tally.hpp"

namespace dmebench::mutex {

/// Turns what all the sites saw into a verdict and the figures of docs/metrics.md.
Measurement measure(const MutexPlan& plan, const Tally& tally, Ending ending);

/// Messages per entry, where theory has a figure for this plan.
Prediction predicted_messages(const MutexPlan& plan);

// For runs in which sites can fail: fault_metrics.cpp.

struct Fencing {
  /// Entries that lasted past the start of a later generation, and that a resource which checks numbers would refuse.
  std::uint64_t fenced = 0;
  /// Set if entries overlapped in a way that a wrong suspicion does not explain.
  std::optional<std::string> violation;
};

Fencing check_fencing(const Tally& tally);

/// The figures of docs/faults.md that come from the logs.
void add_recovery_figures(const MutexPlan& plan, const Tally& tally, Measurement& measurement);

}  // namespace dmebench::mutex
