#include "families/deadlock/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "families/deadlock/log_text.hpp"

namespace dmebench::deadlock {
namespace {

constexpr std::size_t kMostAborts = 3;

struct Moment {
  std::string when;
  std::vector<ProcessId> deadlocked;
  std::optional<ProcessId> victim;
};

class GraphBuilder {
 public:
  GraphBuilder(const Workload& workload, const Moment& moment, std::string_view kind)
      : workload_(&workload), moment_(&moment), graph_{.title = fmt::format("{} {}", kind, moment.when)} {}

  std::size_t process(ProcessId id) {
    return node({false, id}, {.name = workload_->process_name(id),
                              .deadlocked = std::ranges::count(moment_->deadlocked, id) > 0,
                              .victim = moment_->victim == id});
  }
  std::size_t resource(ResourceId id, bool deadlocked) {
    return node({true, id}, {.name = workload_->resource_name(id), .resource = true, .deadlocked = deadlocked});
  }
  void arc(std::size_t from, std::size_t to) { graph_.arcs.emplace_back(from, to); }
  [[nodiscard]] bool deadlocked(ProcessId id) const { return std::ranges::count(moment_->deadlocked, id) > 0; }
  NamedGraph take() { return std::move(graph_); }

 private:
  std::size_t node(std::pair<bool, std::uint32_t> key, NamedGraph::Node node) {
    const auto [at, added] = places_.try_emplace(key, graph_.nodes.size());
    if (added) graph_.nodes.push_back(std::move(node));
    return at->second;
  }

  const Workload* workload_;
  const Moment* moment_;
  NamedGraph graph_;
  std::map<std::pair<bool, std::uint32_t>, std::size_t> places_;
};

/// Locks that nobody waits for are left out.
void add_graphs(const Workload& workload, const TrueGraph& truth, const Moment& moment, std::vector<NamedGraph>& all) {
  GraphBuilder waits(workload, moment, "Wait-for graph");
  GraphBuilder allocation(workload, moment, "Resource allocation");
  if (moment.victim) waits.process(*moment.victim);
  for (ResourceId id = 0; id < truth.locks.size(); ++id) {
    const TrueGraph::Lock& lock = truth.locks[id];
    std::vector<ProcessId> waiters;
    bool on_cycle = false;
    for (const TrueGraph::Entry& entry : lock.queue) {
      if (!truth.alive(entry.party)) continue;
      waiters.push_back(entry.party.process);
      for (const TrueGraph::Arc& arc : entry.arcs) {
        if (!truth.alive(arc.to)) continue;
        const std::size_t from = waits.process(entry.party.process);
        waits.arc(from, waits.process(arc.to.process));
        on_cycle = on_cycle || (waits.deadlocked(entry.party.process) && waits.deadlocked(arc.to.process));
      }
    }
    if (waiters.empty()) continue;
    const std::size_t resource = allocation.resource(id, on_cycle);
    for (const ProcessId waiter : waiters) allocation.arc(allocation.process(waiter), resource);
    for (const TrueGraph::Entry& holder : lock.holders) {
      if (truth.alive(holder.party)) allocation.arc(resource, allocation.process(holder.party.process));
    }
  }
  all.push_back(waits.take());
  all.push_back(allocation.take());
}

std::vector<ProcessId> deadlock_around(Oracle& oracle, ProcessId victim) {
  for (const std::vector<ProcessId>& members : oracle.deadlocks()) {
    if (std::ranges::count(members, victim) > 0) return members;
  }
  return {};
}

}  // namespace

std::vector<NamedGraph> snapshots(const Workload& workload, const std::vector<LogEntry>& log) {
  std::vector<NamedGraph> graphs;
  Oracle oracle(workload);
  TrueGraph busiest = oracle.graph();
  std::size_t most_queued = 0;
  for (const LogEntry& entry : log) {
    const bool may_rule = entry.kind == LogEntry::Kind::aborted || entry.kind == LogEntry::Kind::doomed;
    std::optional<Oracle> before;
    if (may_rule && graphs.size() < 2 * kMostAborts) before = oracle;
    const std::optional<Ruling> ruling = oracle.read(entry);
    if (ruling && before) {
      const std::string when =
          fmt::format("as {} aborts ({})", workload.process_name(entry.process), ruling_in_words(ruling->kind));
      add_graphs(workload, before->graph(), {when, deadlock_around(*before, entry.process), entry.process}, graphs);
    }
    if (entry.kind != LogEntry::Kind::queued || !graphs.empty()) continue;
    std::size_t queued = 0;
    for (const TrueGraph::Lock& lock : oracle.graph().locks) queued += lock.queue.size();
    if (queued > most_queued) busiest = oracle.graph();
    most_queued = std::max(most_queued, queued);
  }

  Moment end{.when = "at the end, with a missed deadlock"};
  for (const std::vector<ProcessId>& members : oracle.deadlocks()) {
    end.deadlocked.insert(end.deadlocked.end(), members.begin(), members.end());
  }
  if (!end.deadlocked.empty()) add_graphs(workload, oracle.graph(), end, graphs);
  else if (graphs.empty()) add_graphs(workload, busiest, {.when = "at its fullest"}, graphs);
  std::erase_if(graphs, [](const NamedGraph& graph) { return graph.nodes.empty(); });
  return graphs;
}

}  // namespace dmebench::deadlock
