#pragma once

#include <optional>
#include <string>

#include "model/faults/fault_log.hpp"
#include "model/mutex/plan.hpp"

namespace dmebench {

struct Fencing {
  /// Entries that lasted past the start of a later generation, and that a resource which checks numbers would refuse.
  std::uint64_t fenced = 0;
  /// Set if entries overlapped in a way that a wrong suspicion does not explain.
  std::optional<std::string> violation;
};

Fencing check_fencing(const FaultLog& log);

/// The figures of docs/faults.md that come from the log.
void add_recovery_figures(const MutexPlan& plan, const FaultLog& log, Measurement& measurement);

}  // namespace dmebench
