#include "families/deadlock/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"
#include "families/deadlock/deadlock_site.hpp"
#include "families/deadlock/diagnosis.hpp"
#include "families/deadlock/steady_window.hpp"

namespace dmebench::deadlock {
namespace {

using Figures = std::map<std::string, double>;

struct Tally {
  std::array<double, 4> by_kind{};
  double detection_us = 0;
  std::uint64_t commits = 0;
  std::vector<ProcessId> victims;
  std::uint32_t most_restarts = 0;
  Duration last_end{};
  std::optional<Duration> last_abort;

  [[nodiscard]] double count(AbortKind kind) const { return by_kind.at(static_cast<std::size_t>(kind)); }
};

Tally replay(const Workload& workload, const std::vector<LogEntry>& log, Oracle& oracle, SteadyWindow& window) {
  Tally tally;
  std::vector<std::uint32_t> restarts(workload.processes);
  for (const LogEntry& entry : log) {
    const std::optional<Ruling> ruling = oracle.read(entry);
    window.read(entry, ruling);
    if (ruling) {
      ++tally.by_kind.at(static_cast<std::size_t>(ruling->kind));
      tally.detection_us += microseconds(ruling->delay);
    }
    if (entry.kind == LogEntry::Kind::committed) {
      ++tally.commits;
      restarts[entry.process] = 0;
    } else if (entry.kind == LogEntry::Kind::aborted) {
      tally.victims.push_back(entry.process);
      tally.last_abort = std::max(tally.last_abort.value_or(entry.time), entry.time);
      tally.most_restarts = std::max(tally.most_restarts, ++restarts[entry.process]);
    } else {
      continue;
    }
    tally.last_end = std::max(tally.last_end, entry.time);
  }
  return tally;
}

void add_message_figures(const DeadlockPlan& plan, const std::vector<SiteFindings>& sites, Figures& figures) {
  const std::vector<std::string> names = message_names(*plan.method);
  double control = 0;
  double busiest = 0;
  for (const SiteFindings& site : sites) {
    double own = 0;
    for (std::size_t type = 0; type < site.sent.size(); ++type) {
      const auto sent = static_cast<double>(site.sent[type]);
      if (type < lock_protocol::kFirstControl) figures["lock_messages"] += sent;
      else own += sent;
      if (type >= lock_protocol::kFirstControl && sent > 0) figures["control_messages." + names[type]] += sent;
    }
    control += own;
    busiest = std::max(busiest, own + static_cast<double>(site.control_received));
    figures["control_bytes"] += static_cast<double>(site.control_bytes);
  }
  figures["control_messages"] = control;
  if (control > 0) figures["busiest_site_share"] = busiest / control;
  if (figures.at("deadlocks") > 0) figures["messages_per_deadlock"] = control / figures.at("deadlocks");
}

std::string names_of(const Workload& workload, std::vector<ProcessId> processes, std::size_t most) {
  std::ranges::sort(processes);
  std::string text;
  for (const ProcessId process : std::span(processes).first(std::min(most, processes.size()))) {
    text += (text.empty() ? "" : " ") + listed_name(workload.process_name(process));
  }
  return processes.size() > most ? fmt::format("{} and {} more", text, processes.size() - most) : text;
}

std::string who_is_stuck(const std::vector<SiteFindings>& sites) {
  constexpr std::size_t kShown = 6;
  std::vector<std::string> lines;
  for (const SiteFindings& site : sites) lines.insert(lines.end(), site.stuck.begin(), site.stuck.end());
  if (lines.empty()) return "nothing commits, though nobody waits for a lock";
  lines.resize(std::min(kShown, lines.size()));
  return fmt::format("{}", fmt::join(lines, "; "));
}

}  // namespace

std::vector<LogEntry> merge_logs(std::vector<SiteFindings>& sites) {
  std::ranges::sort(sites, {}, &SiteFindings::site);
  std::vector<LogEntry> log;
  log.reserve(std::transform_reduce(sites.begin(), sites.end(), std::size_t{0}, std::plus{},
                                    [](const SiteFindings& site) { return site.log.size(); }));
  using Head = std::pair<std::uint64_t, std::size_t>;
  std::set<Head> heads;
  std::vector<std::size_t> taken(sites.size());
  for (std::size_t site = 0; site < sites.size(); ++site) {
    if (!sites[site].log.empty()) heads.emplace(sites[site].log.front().order, site);
  }
  while (!heads.empty()) {
    auto head = heads.extract(heads.begin());
    auto& [order, site] = head.value();
    std::vector<LogEntry>& own = sites[site].log;
    for (; taken[site] < own.size() && own[taken[site]].order == order; ++taken[site]) log.push_back(own[taken[site]]);
    if (taken[site] == own.size()) {
      own = std::vector<LogEntry>();
      continue;
    }
    order = own[taken[site]].order;
    heads.insert(std::move(head));
  }
  return log;
}

/// A run that ended before a crash says nothing of it. A closed loop can go on for longer, as any whose figure has yet
/// to move.
void mark_unstruck(Measurement& result) {
  if (const auto rate = result.batch_means.find("throughput_per_s"); rate != result.batch_means.end()) {
    rate->second.drift = -result.figures.at(rate->first);
  } else {
    result.status = Status::skipped;
    result.detail = "a fault never struck: the run ended before its time";
  }
}

Measurement score(const DeadlockPlan& plan, const std::vector<SiteFindings>& sites, const std::vector<LogEntry>& log,
                  Ending ending, Duration patience) {
  const Workload& workload = plan.workload();
  Oracle oracle(workload);
  SteadyWindow window(plan, log);
  const Tally tally = replay(workload, log, oracle, window);
  // A deadlock that stands while aborts go on has only not had its turn, unless a detector is down.
  const bool thrashing = ending == Ending::stalled && plan.restarts && plan.crashes.empty() && tally.last_abort &&
                         sites.front().stopped_at - *tally.last_abort < patience / 2;
  const std::vector<std::vector<ProcessId>> missed =
      thrashing ? std::vector<std::vector<ProcessId>>() : oracle.deadlocks();
  const double resolved = tally.count(AbortKind::deadlocked);

  Measurement result{.iterations = tally.commits, .seconds = seconds(tally.last_end)};
  Figures& figures = result.figures;
  figures["deadlocks"] = resolved + static_cast<double>(missed.size());
  figures["missed"] = static_cast<double>(missed.size());
  figures["aborts"] = static_cast<double>(tally.victims.size());
  figures["commits"] = static_cast<double>(tally.commits);
  // A method that claims no deadlock cannot be wrong about one, though its abort may be needless.
  figures["phantom"] = plan.method->detects() ? tally.count(AbortKind::phantom) : 0;
  figures["stale"] = plan.method->detects() ? tally.count(AbortKind::stale) : 0;
  figures["needless"] = std::max(0.0, figures["aborts"] - resolved);
  if (plan.restarts) figures["most_restarts"] = tally.most_restarts;
  if (resolved > 0) figures["detection_us"] = tally.detection_us / resolved;
  // A run that got stuck has no rate: that of its early commits would look like a good one.
  if (result.seconds > 0 && ending == Ending::finished)
    figures["throughput_per_s"] = static_cast<double>(tally.commits) / result.seconds;
  add_message_figures(plan, sites, figures);
  if (ending == Ending::finished) window.add_figures(sites, result);
  if (workload.kind == WorkloadKind::transactions) figures["resources"] = workload.resources;
  if (figures["phantom"] > 0 && !plan.method->gives_phantoms) {
    result.texts["flaw"] = "it aborted a process that was never deadlocked, and does not register `gives_phantoms`";
  }
  if (workload.from_file()) result.texts["victims"] = names_of(workload, tally.victims, tally.victims.size());
  if (workload.kind == WorkloadKind::graph) result.texts["deadlocked"] = workload.deadlocked;

  if (oracle.unsafe()) {
    result.status = Status::unsafe;
    result.detail = "a lock was granted against one of its holders";
  } else if (!missed.empty()) {
    constexpr std::size_t kNamed = 12;
    result.status = Status::missed;
    result.detail = fmt::format("still deadlocked at the end: {}", names_of(workload, missed.front(), kNamed));
  } else if (ending == Ending::restless) {
    result.status = Status::error;
    result.detail = "its messages go on when nothing else does";
  } else if (ending != Ending::finished) {
    result.status = Status::stalled;
    result.detail = thrashing ? "thrashing: attempts go on aborting, and none commits"
                              : (ending == Ending::starved ? "starvation: " : "") + who_is_stuck(sites);
  } else if (std::ranges::any_of(plan.crashes,
                                 [&](const DetectorCrash& crash) { return crash.at > sites.front().stopped_at; })) {
    mark_unstruck(result);
  }
  return result;
}

}  // namespace dmebench::deadlock
