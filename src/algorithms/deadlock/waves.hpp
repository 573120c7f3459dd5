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

/// In the OR model, an abort helps only inside a knot. `edges` are all that can be reached from a deadlocked
/// initiator, which is in a knot if they all lead back to it. Every knot has a member that finds this.
void abort_within_knot(auto& site, const Wait& initiator, const std::vector<Edge>& edges) {
  if (edges_leading_to(edges, {initiator.attempt}).size() != edges.size()) return;
  site.abort(std::ranges::min(edges, better_victim, &Edge::waiter).waiter);
}

}  // namespace dmebench
