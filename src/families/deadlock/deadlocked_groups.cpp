#include "families/deadlock/deadlocked_groups.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <limits>
#include <queue>
#include <ranges>

namespace dmebench::deadlock {
namespace {

using Edges = std::vector<std::pair<ProcessId, ProcessId>>;
using Processes = std::vector<ProcessId>;
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                 boost::no_property, ProcessId, std::uint32_t>;

constexpr ProcessId kNobody = std::numeric_limits<ProcessId>::max();

struct Waits {
  Waits(ProcessId processes, const Edges& edges)
      : forward(make(processes, edges)), backward(reverse(processes, edges)) {}

  [[nodiscard]] auto holders(ProcessId of) const { return boost::make_iterator_range(adjacent_vertices(of, forward)); }
  [[nodiscard]] auto waiters(ProcessId of) const { return boost::make_iterator_range(adjacent_vertices(of, backward)); }

  static Graph make(ProcessId processes, const Edges& edges) {
    return {boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(), processes};
  }
  static Graph reverse(ProcessId processes, Edges edges) {
    for (auto& [waiter, holder] : edges) std::swap(waiter, holder);
    return make(processes, edges);
  }

  Graph forward;
  Graph backward;
};

/// Gives each unlabelled process that waits for a labelled one, directly or not, the label of the nearest.
void spread_to_waiters(const Waits& waits, Processes& labels) {
  Processes queue;
  for (ProcessId process = 0; process < labels.size(); ++process) {
    if (labels[process] != kNobody) queue.push_back(process);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const ProcessId waiter : waits.waiters(queue[next])) {
      if (labels[waiter] != kNobody) continue;
      labels[waiter] = labels[queue[next]];
      queue.push_back(waiter);
    }
  }
}

/// Each process's group, or kNobody.
Processes find_groups(const Waits& waits, const Edges& edges, WaitModel model) {
  Processes component(num_vertices(waits.forward));
  const auto components = boost::strong_components(
      waits.forward, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, waits.forward)));
  std::vector<bool> has_cycle(components);
  std::vector<bool> has_way_out(components);
  for (const auto& [waiter, holder] : edges) {
    (component[waiter] == component[holder] ? has_cycle : has_way_out)[component[waiter]] = true;
  }
  Processes number(components, kNobody);
  ProcessId groups = 0;
  for (ProcessId& own : component) {
    const bool deadlocked = has_cycle[own] && (model == WaitModel::all || !has_way_out[own]);
    if (deadlocked && number[own] == kNobody) number[own] = groups++;
    own = number[own];
  }
  return component;
}

/// Finds cycles in groups, and processes that break them. Its graph has only the edges inside groups.
class CycleBreaker {
 public:
  CycleBreaker(ProcessId processes, const Edges& inner)
      : waits_(processes, inner),
        in_(processes),
        out_(processes),
        gone_(processes),
        reached_from_(processes, kNobody) {}

  /// A shortest cycle through `start` among those that are not gone. Empty if there is none.
  Processes cycle_through(ProcessId start) {
    Processes queue{start};
    Processes cycle;
    for (std::size_t next = 0; next < queue.size() && cycle.empty(); ++next) {
      for (const ProcessId holder : waits_.holders(queue[next])) {
        ++steps_;
        if (holder == start) {
          for (ProcessId at = queue[next]; at != kNobody; at = reached_from_[at]) cycle.push_back(at);
        } else if (!gone_[holder] && reached_from_[holder] == kNobody) {
          reached_from_[holder] = queue[next];
          queue.push_back(holder);
        }
      }
    }
    for (const ProcessId reached : queue) reached_from_[reached] = kNobody;
    std::ranges::reverse(cycle);
    return cycle;
  }

  Processes aborts_for(const DeadlockedGroup& group) {
    Processes aborts = greedy_aborts(group.members);
    if (aborts.size() == 1) return aborts;
    // The greedy choice can miss a process that is on every cycle, or take one that later choices make needless.
    // Each of those tests may cross the whole group, so large graphs get only so many.
    steps_allowed_ += kStepsForEachMember * group.members.size();
    Processes candidates = group.cycle;
    std::ranges::sort(candidates, std::greater{});
    for (const ProcessId candidate : candidates) {
      if (steps_ > steps_allowed_) break;
      restore(group.members);
      if (remove(candidate) == group.members.size()) return {candidate};
    }
    restore(group.members);
    for (const ProcessId victim : aborts) gone_[victim] = true;
    for (const ProcessId victim : aborts | std::views::reverse) {
      if (steps_ < steps_allowed_ && cycle_through(victim).empty()) gone_[victim] = false;
    }
    std::erase_if(aborts, [&](ProcessId victim) { return !gone_[victim]; });
    std::ranges::sort(aborts);
    return aborts;
  }

 private:
  static constexpr std::uint64_t kStepsForEachMember = 8;

  /// Takes the process that most paths of two waits go through, until no cycle is left.
  Processes greedy_aborts(const Processes& members) {
    restore(members);
    const auto paths = [&](ProcessId process) { return std::uint64_t{in_[process]} * out_[process]; };
    std::priority_queue<std::pair<std::uint64_t, ProcessId>> best;
    for (const ProcessId member : members) best.emplace(paths(member), member);
    Processes aborts;
    for (std::size_t left = members.size(); left > 0;) {
      const auto [counted, process] = best.top();
      best.pop();
      if (gone_[process]) continue;
      if (counted != paths(process)) {
        best.emplace(paths(process), process);
        continue;
      }
      aborts.push_back(process);
      left -= remove(process);
    }
    return aborts;
  }

  void restore(const Processes& members) {
    for (const ProcessId member : members) {
      in_[member] = out_degree(member, waits_.backward);
      out_[member] = out_degree(member, waits_.forward);
      gone_[member] = false;
      steps_ += out_[member];
    }
  }

  /// Removes the process, and then each that is left with no waiter or no holder. Returns how many went.
  std::size_t remove(ProcessId process) {
    Processes going{process};
    gone_[process] = true;
    const auto lose_edge = [&](ProcessId other, std::vector<std::uint32_t>& degree) {
      if (gone_[other] || --degree[other] > 0) return;
      gone_[other] = true;
      going.push_back(other);
    };
    for (std::size_t next = 0; next < going.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
      for (const ProcessId holder : waits_.holders(going[next])) lose_edge(holder, in_);
      for (const ProcessId waiter : waits_.waiters(going[next])) lose_edge(waiter, out_);
    }
    return going.size();
  }

  Waits waits_;
  std::vector<std::uint32_t> in_;
  std::vector<std::uint32_t> out_;
  std::vector<bool> gone_;
  Processes reached_from_;
  std::uint64_t steps_ = 0;
  std::uint64_t steps_allowed_ = 5'000'000;
};

}  // namespace

std::vector<DeadlockedGroup> deadlocked_groups(ProcessId processes, Edges edges, WaitModel model) {
  if (edges.empty()) return {};
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const Waits waits(processes, edges);
  const Processes group_of = find_groups(waits, edges, model);

  Processes nearest = group_of;
  spread_to_waiters(waits, nearest);
  // One that waits for any of several is not stuck if it can reach a process that is running.
  Processes way_out(processes, kNobody);
  for (ProcessId process = 0; process < processes && model == WaitModel::any; ++process) {
    if (waits.holders(process).empty()) way_out[process] = process;
  }
  spread_to_waiters(waits, way_out);

  std::vector<DeadlockedGroup> groups;
  for (ProcessId process = 0; process < processes; ++process) {
    if (nearest[process] == kNobody || way_out[process] != kNobody) continue;
    if (nearest[process] >= groups.size()) groups.resize(nearest[process] + 1);
    DeadlockedGroup& group = groups[nearest[process]];
    (group_of[process] == kNobody ? group.behind : group.members).push_back(process);
  }

  std::erase_if(edges, [&](const auto& edge) {
    return group_of[edge.first] == kNobody || group_of[edge.first] != group_of[edge.second];
  });
  CycleBreaker breaker(processes, edges);
  for (DeadlockedGroup& group : groups) {
    group.cycle = breaker.cycle_through(group.members.front());
    group.aborts = model == WaitModel::all ? breaker.aborts_for(group) : Processes{group.members.back()};
  }
  return groups;
}

}  // namespace dmebench::deadlock
