#include "families/deadlock/deadlock_experiment.hpp"

#include <algorithm>

#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/snapshots.hpp"

namespace dmebench::deadlock {

using namespace std::chrono_literals;

DeadlockExperiment::DeadlockExperiment(DeadlockPlan plan)
    : plan_(std::move(plan)), longest_delay_(plan_.network.longest_delay()) {}

Duration DeadlockExperiment::patience() const {
  using Seconds = std::chrono::duration<double>;
  const Workload& workload = plan_.workload();
  // A path may grow by one process every other period, and the locks of one transaction may come one at a time.
  // In a schedule, those of all transactions may.
  const double locks_each =
      workload.locks / (workload.kind == WorkloadKind::schedule ? 1 : std::max(1U, workload.processes));
  const Seconds hop = plan_.detect_every + (4 * longest_delay_) + plan_.hold;
  const Seconds longest = 600ms + (hop * (200.0 + (4.0 * workload.processes) + locks_each));
  return std::chrono::duration_cast<Duration>(std::min<Seconds>(longest, std::chrono::days(1000)));
}

double DeadlockExperiment::memory_estimate() const {
  const Workload& workload = plan_.workload();
  const double processes = workload.processes;
  const bool one_cycle = workload.kind == WorkloadKind::ring || workload.kind == WorkloadKind::philosophers;
  const double visits = one_cycle && plan_.method->floods ? processes * processes : 0;
  const Duration step = std::max<Duration>(plan_.hold + plan_.network.mean_delay(), 1us);
  const double locks = workload.endless ? processes * static_cast<double>(plan_.horizon / step) / 2 : workload.locks;
  // A lock makes about four entries, which are held twice while the logs are merged.
  return (3000.0 * sites()) + (900 * processes) + (50.0 * workload.resources) + (8.0 * sizeof(LogEntry) * locks) +
         (150 * visits);
}

std::unique_ptr<SiteProgram> DeadlockExperiment::make_site(SiteId site, Host& host) {
  const Duration backoff = std::max<Duration>(plan_.hold + (2 * longest_delay_), 30us);
  budget_.add_site();
  return make_measured_site(site, plan_, host, backoff, budget_, findings_);
}

void DeadlockExperiment::merge_findings(Reader& reader) {
  for (SiteFindings& site : decode<std::vector<SiteFindings>>(reader)) findings_.push_back(std::move(site));
}

TraceEvents DeadlockExperiment::trace() const {
  TraceEvents events;
  for (const SiteFindings& site : findings_) events.insert(events.end(), site.trace.begin(), site.trace.end());
  return events;
}

std::vector<NamedGraph> DeadlockExperiment::graphs() const { return snapshots(plan_.workload(), log_); }

Measurement DeadlockExperiment::conclude(Ending ending) {
  // Figures of a part of the run would pass for those of the whole.
  if (std::ranges::any_of(findings_, &SiteFindings::over_budget)) {
    return {.status = Status::over_budget,
            .detail = "stopped, as its work on this case passed the budget; --effort raises that"};
  }
  log_ = merge_logs(findings_);
  return score(plan_, findings_, log_, ending, patience());
}

}  // namespace dmebench::deadlock
