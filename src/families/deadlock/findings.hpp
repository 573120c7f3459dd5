// What the sites leave behind, and the figures that come of it.
#pragma once

#include "experiment/experiment.hpp"
#include "experiment/trace.hpp"
#include "families/deadlock/log.hpp"
#include "families/deadlock/plan.hpp"

namespace dmebench::deadlock {

struct SiteFindings {
  SiteId site = 0;
  std::vector<LogEntry> log;
  /// By type, to other sites.
  std::vector<std::uint64_t> sent;
  /// How many control messages were sent at each time.
  std::vector<std::pair<Duration, std::uint64_t>> control_sent_at;
  std::uint64_t control_bytes = 0;
  std::uint64_t control_received = 0;
  bool over_budget = false;
  /// A few of those who were still waiting at the end, in words.
  std::vector<std::string> stuck;
  Duration stopped_at{};
  TraceEvents trace;
};

/// Moves the sites' logs into one, in an order that respects cause.
std::vector<LogEntry> merge_logs(std::vector<SiteFindings>& sites);

Measurement score(const DeadlockPlan& plan, const std::vector<SiteFindings>& sites, const std::vector<LogEntry>& log,
                  Ending ending, Duration patience);

}  // namespace dmebench::deadlock
