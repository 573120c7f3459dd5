// A bound on a method's work on one file. It counts steps and not time, so a run ends the same way on any machine.
#pragma once

#include <exception>
#include <limits>

#include "families/deadlock/plan.hpp"

namespace dmebench::deadlock {

struct OverBudget : std::exception {};

/// The sites in one process draw on one budget, since they share its memory and its core.
class WorkBudget {
 public:
  /// The built-in workloads have none: their options say how much work is wanted.
  explicit WorkBudget(const DeadlockPlan& plan)
      : site_share_(kSteps * plan.effort / plan.sites()),
        left_(plan.workload().from_file() ? kStepsForEachLock * plan.effort * plan.workload().locks
                                          : std::numeric_limits<double>::infinity()) {}

  void add_site() { left_ += site_share_; }
  void spend(std::int64_t steps) {
    left_ -= static_cast<double>(steps);
    if (left_ < 0) throw OverBudget();
  }

 private:
  /// A few seconds, and under a GiB.
  static constexpr double kSteps = 12e6;
  /// Room for any method whose cost grows as n log n.
  static constexpr double kStepsForEachLock = 64;

  double site_share_;
  double left_;
};

}  // namespace dmebench::deadlock
