#include "dmebench/wait_for_graph.hpp"

#include <algorithm>

namespace dmebench {
namespace {

// Objects and not functions, so that sorts and searches inline them.
constexpr auto kWaiterOf = [](const Edge& edge) -> const Attempt& { return edge.waiter.attempt; };
constexpr auto kHolderOf = [](const Edge& edge) -> const Attempt& { return edge.holder; };

std::vector<Edge> reachable(std::vector<Edge> edges, std::vector<Attempt> frontier, auto near, auto far) {
  std::ranges::stable_sort(edges, {}, near);
  std::vector<bool> taken(edges.size());
  std::vector<Edge> found;
  while (!frontier.empty()) {
    const Attempt from = frontier.back();
    frontier.pop_back();
    std::size_t at = std::ranges::lower_bound(edges, from, {}, near) - edges.begin();
    for (; at < edges.size() && !taken[at] && near(edges[at]) == from; ++at) {
      taken[at] = true;
      found.push_back(edges[at]);
      frontier.push_back(far(edges[at]));
    }
  }
  return found;
}

/// A depth-first search that takes out a victim at each cycle and goes on. A node is the index of its first edge.
class CycleSearch {
 public:
  explicit CycleSearch(std::vector<Edge> edges) : edges_(std::move(edges)), nodes_(edges_.size()) {
    std::ranges::sort(edges_);
  }

  std::vector<Cycle> run() {
    for (std::size_t root = 0; root < edges_.size(); ++root) {
      if (root > 0 && kWaiterOf(edges_[root]) == kWaiterOf(edges_[root - 1])) continue;
      if (!nodes_[root].cleared) enter(root);
      while (!path_.empty()) advance();
    }
    return std::move(cycles_);
  }

 private:
  struct Node {
    std::size_t edges_cleared = 0;
    bool on_path = false;
    /// It is a victim, or leads to no cycle.
    bool cleared = false;
  };

  void enter(std::size_t node) {
    nodes_[node].on_path = true;
    path_.push_back(node);
  }
  std::size_t leave() {
    const std::size_t node = path_.back();
    path_.pop_back();
    nodes_[node].on_path = false;
    return node;
  }

  void advance() {
    const std::size_t node = path_.back();
    const std::size_t edge = node + nodes_[node].edges_cleared;
    if (edge == edges_.size() || kWaiterOf(edges_[edge]) != kWaiterOf(edges_[node])) {
      nodes_[leave()].cleared = true;
      return;
    }
    const auto found = std::ranges::lower_bound(edges_, edges_[edge].holder, {}, kWaiterOf);
    const auto next = static_cast<std::size_t>(found - edges_.begin());
    if (found == edges_.end() || kWaiterOf(*found) != edges_[edge].holder || nodes_[next].cleared) {
      ++nodes_[node].edges_cleared;
    } else if (nodes_[next].on_path) {
      break_cycle_from(next);
    } else {
      enter(next);
    }
  }

  void break_cycle_from(std::size_t first) {
    Cycle cycle;
    for (auto node = std::find(path_.rbegin(), path_.rend(), first).base() - 1; node != path_.end(); ++node) {
      cycle.push_back(edges_[*node + nodes_[*node].edges_cleared].waiter);
    }
    const Attempt victim = cycles_.emplace_back(victim_first(std::move(cycle))).front().attempt;
    while (kWaiterOf(edges_[path_.back()]) != victim) leave();
    nodes_[leave()].cleared = true;
  }

  std::vector<Edge> edges_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> path_;
  std::vector<Cycle> cycles_;
};

}  // namespace

Cycle victim_first(Cycle cycle) {
  std::ranges::rotate(cycle, std::ranges::min_element(cycle, better_victim));
  return cycle;
}

std::vector<Cycle> find_cycles(std::vector<Edge> edges) { return CycleSearch(std::move(edges)).run(); }

std::vector<Edge> edges_leading_to(std::vector<Edge> edges, std::vector<Attempt> ends) {
  return reachable(std::move(edges), std::move(ends), kHolderOf, kWaiterOf);
}

std::vector<Edge> edges_leading_from(std::vector<Edge> edges, std::vector<Attempt> starts) {
  return reachable(std::move(edges), std::move(starts), kWaiterOf, kHolderOf);
}

}  // namespace dmebench
