#pragma once

#include "experiment/trace.hpp"
#include "families/deadlock/oracle.hpp"

namespace dmebench::deadlock {

/// The true wait-for and resource-allocation graphs just before each of the first few aborts, and at the end if a
/// deadlock is left. With neither, they show the moment when most processes were blocked.
std::vector<NamedGraph> snapshots(const Workload& workload, const std::vector<LogEntry>& log);

}  // namespace dmebench::deadlock
