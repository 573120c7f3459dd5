// Every site reports each change of its edges to site 0, which searches the whole graph at once.
// As in the classic form, a node is a process and not an attempt, so a late report can close a phantom cycle.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct CentralGraph {
  struct Report {
    Wait waiter;
    ResourceId resource;
    std::vector<ProcessId> holders;
  };
  using Site = DeadlockProtocol<Report>;
  static constexpr SiteId kController = 0;

  std::map<std::pair<ProcessId, ResourceId>, Report> requests;
  /// Each holder, with the requests that wait for it.
  std::set<std::pair<ProcessId, std::pair<ProcessId, ResourceId>>> awaited;
  /// The last wait of each process that was told to abort.
  std::map<ProcessId, std::uint32_t> aborted;

  static void on_edges(Site& site, const EdgeChange& change) {
    Report report{change.waiter, change.resource, {}};
    for (const Attempt& holder : change.holders) report.holders.push_back(holder.process);
    site.send(kController, report);
  }

  void on(Site& site, SiteId /*from*/, const Report& report) {
    const std::pair key(report.waiter.attempt.process, report.resource);
    if (const auto old = requests.extract(key)) {
      for (const ProcessId holder : old.mapped().holders) awaited.erase({holder, key});
    }
    if (report.holders.empty()) return;
    requests[key] = report;
    for (const ProcessId holder : report.holders) awaited.insert({holder, key});

    while (!doomed(report.waiter)) {
      const Cycle cycle = cycle_through(report);
      if (cycle.empty()) return;
      aborted[cycle.front().attempt.process] = cycle.front().wait;
      site.abort(cycle.front());
    }
  }

  [[nodiscard]] bool doomed(const Wait& waiter) const {
    const auto found = aborted.find(waiter.attempt.process);
    return found != aborted.end() && waiter.wait <= found->second;
  }

  /// A breadth-first search that remembers which wait led to each process, and gives up after so many edges.
  struct Search {
    std::size_t budget;
    std::map<ProcessId, Wait> reached_by;
    std::vector<ProcessId> order;

    void reach(ProcessId process, const Wait& by) {
      if (budget > 0) --budget;
      if (reached_by.emplace(process, by).second) order.push_back(process);
    }
  };

  /// Tries both directions with a doubling budget, so that a new edge costs only the smaller side of the graph.
  [[nodiscard]] Cycle cycle_through(const Report& report) const {
    const ProcessId start = report.waiter.attempt.process;
    for (std::size_t budget = 8;; budget *= 2) {
      const Search ahead = search_ahead(report, budget);
      if (ahead.reached_by.contains(start)) return trace_back(ahead, start);
      if (ahead.budget > 0) return {};
      const Search behind = search_behind(start, budget);
      if (behind.budget > 0 && !behind.reached_by.contains(start)) return {};
    }
  }

  [[nodiscard]] Search search_ahead(const Report& report, std::size_t budget) const {
    Search search{budget};
    for (const ProcessId holder : report.holders) search.reach(holder, report.waiter);
    for (std::size_t next = 0; next < search.order.size(); ++next) {
      const ProcessId waiter = search.order[next];
      for (auto at = requests.lower_bound({waiter, 0}); at != requests.end() && at->first.first == waiter; ++at) {
        if (search.budget == 0) return search;
        if (doomed(at->second.waiter)) continue;
        for (const ProcessId holder : at->second.holders) search.reach(holder, at->second.waiter);
      }
    }
    return search;
  }

  [[nodiscard]] Search search_behind(ProcessId start, std::size_t budget) const {
    Search search{.budget = budget, .order = {start}};
    for (std::size_t next = 0; next < search.order.size(); ++next) {
      const ProcessId holder = search.order[next];
      for (auto at = awaited.lower_bound({holder, {}}); at != awaited.end() && at->first == holder; ++at) {
        if (search.budget == 0) return search;
        search.reach(at->second.first, {});
      }
    }
    return search;
  }

  static Cycle trace_back(const Search& ahead, ProcessId start) {
    Cycle cycle{ahead.reached_by.at(start)};
    while (cycle.back().attempt.process != start) cycle.push_back(ahead.reached_by.at(cycle.back().attempt.process));
    std::ranges::reverse(cycle);
    return victim_first(std::move(cycle));
  }
};

const bool kRegistered = register_deadlock<CentralGraph>({
    .name = "central-graph",
    .kind = DeadlockClass::centralized,
    .credit = "folklore",
    .messages = "1 for each change of a wait",
    .gives_phantoms = true,
});

}  // namespace
}  // namespace dmebench
