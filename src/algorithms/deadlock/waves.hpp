// What the detectors that send messages along wait-for edges have in common.
#pragma once

#include "dmebench/deadlock.hpp"

namespace dmebench {

/// A waiter's home knows only what it asked for, so a message follows an edge in two legs. The first goes behind the
/// request to the resource's site, which knows whether the edge still stands and who holds the lock.
template <class Message>
struct ToResource {
  Wait from;
  ResourceId resource;
  Message message;
};
template <class Message>
struct ToHolder {
  Edge edge;
  Message message;
};

template <class Message>
void send_along_edges(auto& site, const Transaction& from, const Message& message) {
  for (const ResourceId resource : from.pending) {
    site.send(site.site_of(resource), ToResource<Message>{from.waiter, resource, message});
  }
}

template <class Message>
void send_to_holders(auto& site, const ToResource<Message>& leg, std::span<const Attempt> holders) {
  for (const Attempt& holder : holders) {
    site.send(holder.home, ToHolder<Message>{{leg.from, holder, leg.resource}, leg.message});
  }
}

/// A unique number for each process, in an order that no input follows by accident.
inline std::uint32_t rank_of(const Wait& waiter) {
  std::uint32_t bits = waiter.attempt.process * 0x9e3779b1U;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return bits ^ (bits >> 13);
}

/// Where all edges stood before anyone began, the wave of a deadlock's highest-ranked member is enough. Stopping the
/// others makes a chain of n cost about n log n messages and not n².
inline bool outranked(const Wait& initiator, const Wait& reached) {
  return initiator.wait == 0 && rank_of(reached) > rank_of(initiator);
}

/// What a wave has learnt from one waiter on. In the OR model an abort helps only inside a knot, and a deadlocked
/// initiator is in one if all that it reaches leads back to it. Every knot has a member that finds this.
struct Survey {
  /// The best among those that were reached.
  Wait victim;
  bool leads_back = false;
  /// What only the initiator can settle: edges not yet known to lead back, and short cuts to it from their ends.
  std::vector<Edge> open;

  void add(const Survey& further) {
    victim = std::min(victim, further.victim, better_victim);
    leads_back = leads_back || further.leads_back;
    open.insert(open.end(), further.open.begin(), further.open.end());
  }
};

/// One waiter's part in a survey. A plain cycle leaves nothing open, so its replies stay short however long it is.
struct Surveyor {
  Survey found;
  /// Someone holds an open edge to this waiter.
  bool in_doubt = false;

  static Surveyor at(const Wait& waiter, const Wait& initiator) { return {{waiter, waiter == initiator, {}}}; }

  /// For an edge that is not the first to reach this waiter.
  Survey answer(const Edge& edge) {
    if (found.leads_back) return {edge.waiter, true, {}};
    in_doubt = true;
    return {edge.waiter, false, {edge}};
  }

  /// For the edge that was, once every answer is in.
  Survey report(const Edge& edge, const Wait& self, const Wait& initiator) {
    Survey whole{found.victim, found.leads_back, std::exchange(found.open, {})};
    if (!whole.leads_back) whole.open.push_back(edge);
    else if (in_doubt || !whole.open.empty()) whole.open.push_back({self, initiator.attempt});
    return whole;
  }

  /// At a deadlocked initiator.
  void abort_within_knot(auto& site, const Wait& initiator) {
    const std::vector<Edge> open = std::exchange(found.open, {});
    if (edges_leading_to(open, {initiator.attempt}).size() == open.size()) site.abort(found.victim);
  }
};

}  // namespace dmebench
