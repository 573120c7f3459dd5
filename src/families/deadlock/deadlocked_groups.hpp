// What is deadlocked in a wait-for graph that stands still. No detector takes part.
#pragma once

#include <span>
#include <vector>

#include "dmebench/deadlock_method.hpp"

namespace dmebench::deadlock {

/// Processes that all wait for one another, directly or not. With OR waits, they wait for nobody else: it is a knot.
struct DeadlockedGroup {
  std::vector<ProcessId> members;
  /// A shortest one through the first member. Each waits for the next, and the last for the first.
  std::vector<ProcessId> cycle;
  /// Those in no group that cannot go on either. Each is listed with the nearest group that it waits for.
  std::vector<ProcessId> behind;
  /// Aborting these clears the group. They are chosen greedily, the younger of equals, and fewer may do.
  std::vector<ProcessId> aborts;
};

/// `edges` are (waiter, holder), and a higher number is younger. Groups are in the order of their first members.
std::vector<DeadlockedGroup> deadlocked_groups(ProcessId processes, std::vector<std::pair<ProcessId, ProcessId>> edges,
                                               WaitModel model);

}  // namespace dmebench::deadlock
