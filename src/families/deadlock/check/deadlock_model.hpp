// Checks a deadlock method in every interleaving of a small case.
#pragma once

#include "engines/check/search.hpp"
#include "families/deadlock/plan.hpp"

namespace dmebench::deadlock {

struct DeadlockCheck {
  /// What the case is called.
  std::string name;
  DeadlockPlan plan;
  /// At most one cycle can form, so a detector may abort at most one process.
  bool lone_cycle = false;
};

/// The built-in cases that fit the method, with the sites, victim rule and resolution of `rules`.
std::vector<DeadlockCheck> small_cases(const DeadlockInfo& method, const DeadlockPlan& rules);

struct DeadlockFindings {
  check::SearchResult search;
  /// Whether a deadlock forms in any interleaving, so that a pass is seen to mean something.
  bool deadlock_possible = false;
  /// It fails the check unless the method owns up to phantoms.
  bool phantom_possible = false;
  /// What is wrong, in a sentence, if anything is.
  std::string failure;
  /// A shortest way to the failure or, without one, to a phantom.
  std::vector<std::string> steps;
};

/// Victims do not restart, which keeps the states finite.
DeadlockFindings check_deadlock(DeadlockCheck check, const check::SearchOptions& options);

}  // namespace dmebench::deadlock
