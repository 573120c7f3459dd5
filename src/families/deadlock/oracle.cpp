#include "families/deadlock/oracle.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <numeric>
#include <queue>

namespace dmebench::deadlock {

Oracle::Oracle(const Workload& workload)
    : graph_{workload.model, std::vector<TrueGraph::Node>(workload.processes),
             std::vector<TrueGraph::Lock>(workload.resources)},
      labels_(workload.processes),
      marks_(workload.processes) {}

void Oracle::load(Reader& reader) {
  decode(reader, graph_);
  first_valid_label_ = next_label_;
  unsafe_ = false;
}

std::optional<Ruling> Oracle::read(const LogEntry& entry) {
  std::optional<Ruling> ruling;
  const bool ends_it = entry.kind == LogEntry::Kind::aborted || entry.kind == LogEntry::Kind::doomed;
  if (ends_it && graph_.counts({entry.process, entry.attempt})) ruling = rule_on(entry);
  const TrueGraph::Outcome outcome = graph_.apply(entry);
  if (outcome.added_arc) first_valid_label_ = next_label_;
  unsafe_ = unsafe_ || outcome.conflicting_grant;
  return ruling;
}

/// Only an abort of one of its members ends a deadlock, so it is enough to look just before each.
Ruling Oracle::rule_on(const LogEntry& entry) {
  if (const std::optional<Duration> since = deadlocked_since(entry.process)) {
    return {AbortKind::deadlocked, std::max(Duration::zero(), entry.time - *since)};
  }
  if (entry.kind == LogEntry::Kind::doomed) return {AbortKind::preempted};
  const TrueGraph::Node& node = graph_.nodes[entry.process];
  return {node.was_deadlocked && node.wait == entry.wait ? AbortKind::stale : AbortKind::phantom};
}

/// It also marks everyone in the victim's deadlock.
std::optional<Duration> Oracle::deadlocked_since(ProcessId victim) {
  const bool needs_all = graph_.model == WaitModel::all;
  // With no new arc, what is left of a marked component needs no marks, and one cycle is proof enough.
  if (needs_all && marks_[victim] == first_valid_label_) {
    if (const std::optional<Duration> since = cycle_closed_at(victim)) return since;
  }
  for (const std::vector<ProcessId>& component : components_from({victim})) {
    if (component.front() != victim || !is_deadlock(component)) continue;
    for (const ProcessId member : component) {
      graph_.nodes[member].was_deadlocked = true;
      marks_[member] = first_valid_label_;
    }
    return needs_all ? cycle_closed_at(victim) : knot_closed_at(component);
  }
  return std::nullopt;
}

std::vector<std::vector<ProcessId>> Oracle::deadlocks() {
  first_valid_label_ = next_label_;
  std::vector<ProcessId> everyone(graph_.nodes.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  std::erase_if(everyone, [&](ProcessId process) { return graph_.nodes[process].queued_at.empty(); });
  std::vector<std::vector<ProcessId>> found = components_from(std::move(everyone));
  std::erase_if(found, [&](const std::vector<ProcessId>& component) { return !is_deadlock(component); });
  return found;
}

std::vector<std::vector<ProcessId>> Oracle::components_from(std::vector<ProcessId> roots) {
  std::vector<ProcessId> region = std::move(roots);
  boost::unordered_flat_map<ProcessId, std::size_t> index_of;
  for (const ProcessId root : region) index_of.emplace(root, index_of.size());
  std::vector<std::pair<std::size_t, std::size_t>> arcs;
  for (std::size_t from = 0; from < region.size(); ++from) {
    for (const TrueGraph::Arc& arc : graph_.arcs_from(region[from])) {
      if (label_of(arc.to.process) != label_of(region[from])) continue;
      const auto [at, added] = index_of.try_emplace(arc.to.process, region.size());
      if (added) region.push_back(arc.to.process);
      arcs.emplace_back(from, at->second);
    }
  }
  if (arcs.empty()) return {};

  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), region.size());
  std::vector<std::size_t> component_of(region.size());
  const auto component_map = boost::make_iterator_property_map(component_of.begin(), get(boost::vertex_index, graph));
  std::vector<std::vector<ProcessId>> components(boost::strong_components(graph, component_map));
  for (std::size_t index = 0; index < region.size(); ++index) {
    components[component_of[index]].push_back(region[index]);
    labels_[region[index]] = next_label_ + component_of[index];
  }
  next_label_ += components.size();
  std::erase_if(components, [](const std::vector<ProcessId>& component) { return component.size() < 2; });
  return components;
}

/// OR waits are stuck only in a knot: a component that no arc leaves.
bool Oracle::is_deadlock(const std::vector<ProcessId>& component) const {
  return graph_.model == WaitModel::all || std::ranges::all_of(component, [&](ProcessId member) {
           return std::ranges::all_of(graph_.arcs_from(member), [&](const TrueGraph::Arc& arc) {
             return label_of(arc.to.process) == label_of(member);
           });
         });
}

/// A knot needs all of its arcs.
Duration Oracle::knot_closed_at(const std::vector<ProcessId>& knot) const {
  Duration latest{};
  for (const ProcessId member : knot) {
    for (const TrueGraph::Arc& arc : graph_.arcs_from(member)) latest = std::max(latest, arc.since);
  }
  return latest;
}

/// When the victim's first cycle got its last arc. The search takes the oldest arc each time.
std::optional<Duration> Oracle::cycle_closed_at(ProcessId victim) const {
  using Reached = std::pair<Duration, ProcessId>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> oldest_first;
  boost::unordered_flat_set<ProcessId> expanded;
  Duration latest{};
  for (ProcessId process = victim; expanded.empty() || process != victim; oldest_first.pop()) {
    if (expanded.insert(process).second) {
      const std::vector<TrueGraph::Arc> arcs = graph_.arcs_from(process);
      const auto closes = [&](const TrueGraph::Arc& arc) { return arc.to.process == victim && arc.since <= latest; };
      if (std::ranges::any_of(arcs, closes)) return latest;
      for (const TrueGraph::Arc& arc : arcs) {
        if (label_of(arc.to.process) == label_of(victim)) oldest_first.emplace(arc.since, arc.to.process);
      }
    }
    if (oldest_first.empty()) return std::nullopt;
    latest = std::max(latest, oldest_first.top().first);
    process = oldest_first.top().second;
  }
  return latest;
}

}  // namespace dmebench::deadlock
