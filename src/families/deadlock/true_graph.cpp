#include "families/deadlock/true_graph.hpp"

#include <algorithm>

namespace dmebench::deadlock {
namespace {

using Kind = LogEntry::Kind;
using Entry = TrueGraph::Entry;

bool excludes(LockMode left, LockMode right) { return left == LockMode::exclusive || right == LockMode::exclusive; }

bool has(const std::vector<Entry>& entries, const TrueGraph::Party& party) {
  return std::ranges::find(entries, party, &Entry::party) != entries.end();
}

/// A request waits for the holders that exclude it. A reader that none excludes waits for the writer at the head of the
/// queue, and for as long as that one is queued.
bool point_arcs(const TrueGraph::Lock& lock, Entry& waiter, Duration now) {
  const std::vector<TrueGraph::Arc> before = std::exchange(waiter.arcs, {});
  bool added = false;
  const auto point_at = [&](const Entry& other) {
    if (other.party == waiter.party || !excludes(other.mode, waiter.mode)) return;
    const auto old = std::ranges::find(before, other.party, &TrueGraph::Arc::to);
    waiter.arcs.push_back({other.party, old == before.end() ? now : old->since});
    added = added || old == before.end();
  };
  std::ranges::for_each(lock.holders, point_at);
  if (waiter.mode != LockMode::shared) return added;
  std::ranges::copy_if(before, std::back_inserter(waiter.arcs),
                       [&](const TrueGraph::Arc& arc) { return has(lock.queue, arc.to); });
  if (waiter.arcs.empty()) point_at(lock.queue.front());
  return added;
}

/// An upgrade goes behind the other upgrades only.
Entry& enqueue(TrueGraph::Lock& lock, const Entry& request) {
  if (!has(lock.holders, request.party)) return lock.queue.emplace_back(request);
  const auto holds_nothing = [&](const Entry& queued) { return !has(lock.holders, queued.party); };
  return *lock.queue.insert(std::ranges::find_if(lock.queue, holds_nothing), request);
}

void note_request(TrueGraph::Node& node, const LogEntry& entry) {
  if (entry.attempt != node.attempt || entry.wait < node.wait) return;
  if (entry.wait > node.wait) node = {.attempt = node.attempt, .wait = entry.wait, .doomed = node.doomed};
  node.requests = entry.of;
  if (entry.kind == Kind::queued) node.queued_at.push_back(entry.resource);
  // A graph's locks are held from the start, and answer no wait.
  else if (entry.wait > 0 || entry.mode == LockMode::message) node.answered = true;
}

}  // namespace

TrueGraph::Outcome TrueGraph::apply(const LogEntry& entry) {
  Node& node = nodes[entry.process];
  const Party party{entry.process, entry.attempt};
  if (entry.kind == Kind::committed || entry.kind == Kind::aborted) {
    node = {.attempt = entry.attempt + 1, .wait = entry.wait};
    return {};
  }
  if (entry.kind == Kind::doomed) {
    node.doomed = node.doomed || entry.attempt == node.attempt;
    return {};
  }

  Lock& lock = locks[entry.resource];
  if (entry.kind == Kind::queued || entry.kind == Kind::granted) note_request(node, entry);
  if (entry.kind == Kind::queued) {
    point_arcs(lock, enqueue(lock, {party, entry.mode, {}}), entry.time);
    return {.added_arc = true};
  }
  Outcome outcome;
  const auto own = [&](const Entry& each) { return each.party == party; };
  std::erase_if(lock.queue, own);
  if (entry.kind == Kind::kept) {
    for (Entry& holder : lock.holders) holder.party.attempt += own(holder) ? 1 : 0;
  }
  std::erase_if(lock.holders, own);
  if (entry.kind == Kind::granted) {
    outcome.conflicting_grant =
        std::ranges::any_of(lock.holders, [&](const Entry& holder) { return excludes(holder.mode, entry.mode); });
    if (entry.mode != LockMode::message) lock.holders.push_back({party, entry.mode, {}});
  }
  for (Entry& waiter : lock.queue) outcome.added_arc |= point_arcs(lock, waiter, entry.time);
  return outcome;
}

std::vector<TrueGraph::Arc> TrueGraph::arcs_from(ProcessId process) const {
  const Node& node = nodes[process];
  const bool any = model == WaitModel::any;
  if (any && (node.answered || node.queued_at.size() < node.requests)) return {};
  std::vector<Arc> arcs;
  for (const ResourceId resource : node.queued_at) {
    const auto own = std::ranges::find(locks[resource].queue, Party{process, node.attempt}, &Entry::party);
    if (own == locks[resource].queue.end()) continue;
    for (const Arc& arc : own->arcs) {
      if (counts(arc.to)) arcs.push_back(arc);
      else if (any) return {};
    }
  }
  return arcs;
}

}  // namespace dmebench::deadlock
