#include "tests/support/wait_graphs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <set>

#include "base/random.hpp"
#include "base/text.hpp"

namespace dmebench::test {
namespace {

using Edges = std::vector<std::pair<int, int>>;

/// The strong components that hold a cycle.
std::vector<std::set<int>> tangles(int processes, const Edges& edges) {
  const boost::adjacency_list<> graph(edges.begin(), edges.end(), processes);
  std::vector<int> component(processes);
  std::vector<std::set<int>> found(boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph))));
  for (int process = 0; process < processes; ++process) found[component[process]].insert(process);
  std::erase_if(found, [](const std::set<int>& members) { return members.size() < 2; });
  return found;
}

/// Graph reduction: an OR waiter is freed by any free target.
bool any_stuck(const Edges& edges) {
  std::set<int> stuck;
  for (const auto& [waiter, holder] : edges) stuck.insert(waiter);
  for (std::size_t before = 0; std::exchange(before, stuck.size()) != stuck.size();) {
    for (const auto& [waiter, holder] : edges) {
      if (!stuck.contains(holder)) stuck.erase(waiter);
    }
  }
  return !stuck.empty();
}

}  // namespace

WaitGraph WaitGraph::random(std::uint64_t seed, int sites, bool single) {
  Random random = Random::stream(seed, 0);
  const auto below = [&](int bound) { return static_cast<int>(random.below(bound)); };
  WaitGraph graph{.processes = 2 + below(18)};
  std::set<int> waiters;
  for (int edge = 1 + below(2 * graph.processes); edge > 0; --edge) {
    const int waiter = below(graph.processes);
    const int holder = (waiter + 1 + below(graph.processes - 1)) % graph.processes;
    if (waiters.insert(waiter).second || !single) graph.edges.emplace_back(waiter, holder);
  }
  for (int process = 0; process < graph.processes; ++process) graph.sites.push_back(below(sites + 1) - 1);
  return graph;
}

std::string WaitGraph::csv() const {
  const auto site = [&](int process) { return sites[process] < 0 ? "" : std::to_string(sites[process]); };
  std::string text = "waiter,holder,waiter_site,holder_site\n";
  for (const auto& [waiter, holder] : edges)
    text += fmt::format("p{},p{},{},{}\n", waiter, holder, site(waiter), site(holder));
  return text;
}

std::string WaitGraph::fault_in(const std::string& victims, bool or_model) const {
  std::set<int> unexplained;
  for (const std::string& name : split(victims, " ")) unexplained.insert(std::stoi(name.substr(1)));
  Edges left = edges;
  std::erase_if(left, [&](const auto& edge) { return unexplained.contains(edge.first); });
  if (or_model ? any_stuck(left) : !tangles(processes, left).empty()) return "a deadlock is left";

  for (const std::set<int>& members : tangles(processes, edges)) {
    std::set<std::pair<int, int>> inside;
    bool closed = true;
    for (const auto& edge : edges) {
      if (!members.contains(edge.first)) continue;
      if (members.contains(edge.second)) inside.insert(edge);
      else closed = false;
    }
    if (or_model && !closed) continue;
    const auto lost = std::erase_if(unexplained, [&](int victim) { return members.contains(victim); });
    if ((or_model || inside.size() == members.size()) && lost != 1)
      return "a lone cycle or a knot must cost one victim";
  }
  return unexplained.empty() ? "" : "a victim was not deadlocked";
}

}  // namespace dmebench::test
