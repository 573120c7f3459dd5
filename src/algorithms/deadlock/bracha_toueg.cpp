// Notify spreads from each process that blocks, and Grant plays out who could be freed. An initiator that ends
// unfree is deadlocked. Notify also takes the snapshot: In is those that it came from, and an edge that has gone
// counts as granted.
#include "waves.hpp"

namespace dmebench {
namespace {

struct BrachaToueg {
  struct Notify {
    Wait initiator;
  };
  struct Done {
    Wait initiator;
    Wait to;
    /// None from a process that is free.
    std::optional<Survey> survey;
  };
  struct Grant {
    Wait initiator;
    Wait to;
    /// None if the granter was free when it was notified. It then owes only a Done, and keeps no record.
    std::optional<Wait> granter;
  };
  struct Ack {
    Grant grant;
  };
  using Site = DeadlockProtocol<ToResource<Notify>, ToHolder<Notify>, Done, Grant, Ack>;

  struct Node {
    std::size_t dones = 0;
    Surveyor surveyor;
    /// The first is from the parent, except at the initiator.
    std::vector<Edge> in;
    /// The grant that freed it and the site that sent it, which gets its Ack last.
    std::optional<std::pair<SiteId, Grant>> freed_by;
    std::size_t acks = 0;
  };
  /// For each waiting process, by initiator. A run that loses a node gives no verdict, and no knot needs it to.
  std::map<ProcessId, std::map<Wait, Node>> nodes;

  void on_wait(Site& site, const Transaction& own) {
    nodes[own.waiter.attempt.process][own.waiter] = {own.pending.size(), Surveyor::at(own.waiter, own.waiter)};
    send_along_edges(site, own, Notify{own.waiter});
  }
  void on_wait_end(Site& /*site*/, const Wait& waiter) { nodes.erase(waiter.attempt.process); }

  static void grant_at_once(Site& site, const Wait& initiator, const Wait& to) {
    site.send(to.attempt.home, Grant{initiator, to, std::nullopt});
  }

  static void on(Site& site, SiteId /*from*/, const ToResource<Notify>& leg) {
    const std::span<const Attempt> holders = site.holders(leg.from, leg.resource);
    if (holders.empty()) grant_at_once(site, leg.message.initiator, leg.from);
    send_to_holders(site, leg, holders);
  }

  void on(Site& site, SiteId /*from*/, const ToHolder<Notify>& leg) {
    const auto& [edge, notify] = leg;
    const Transaction* own = site.waiting(edge.holder);
    if (own == nullptr) return grant_at_once(site, notify.initiator, edge.waiter);
    if (outranked(notify.initiator, own->waiter)) return;
    const auto [at, first] = nodes[edge.holder.process].try_emplace(notify.initiator);
    Node& node = at->second;
    if (node.freed_by) return grant_at_once(site, notify.initiator, edge.waiter);
    node.in.push_back(edge);
    if (!first)
      return site.send(edge.waiter.attempt.home, Done{notify.initiator, edge.waiter, node.surveyor.answer(edge)});
    node.dones = own->pending.size();
    node.surveyor = Surveyor::at(own->waiter, notify.initiator);
    send_along_edges(site, *own, notify);
  }

  void on(Site& site, SiteId from, const Grant& grant) {
    Node* node = find(site, grant.to, grant.initiator);
    if (node == nullptr) return;
    if (node->freed_by) return site.send(from, Ack{grant});
    node->freed_by = {from, grant};
    node->acks = node->in.size();
    for (const Edge& in : node->in) site.send(in.waiter.attempt.home, Grant{grant.initiator, in.waiter, grant.to});
    if (node->acks == 0) site.send(from, Ack{grant});
  }

  void on(Site& site, SiteId from, const Ack& ack) {
    if (!ack.grant.granter) return site.send(from, Done{ack.grant.initiator, ack.grant.to, {}});
    Node* node = find(site, *ack.grant.granter, ack.grant.initiator);
    if (node != nullptr && --node->acks == 0) site.send(node->freed_by->first, Ack{node->freed_by->second});
  }

  void on(Site& site, SiteId /*from*/, const Done& done) {
    Node* node = find(site, done.to, done.initiator);
    if (node == nullptr) return;
    if (done.survey) node->surveyor.found.add(*done.survey);
    if (--node->dones > 0) return;
    if (done.to != done.initiator) {
      const Edge& first = node->in.front();
      Done own{done.initiator, first.waiter, node->surveyor.report(first, done.to, done.initiator)};
      if (node->freed_by) own.survey.reset();
      site.send(first.waiter.attempt.home, own);
    } else if (!node->freed_by) {
      node->surveyor.abort_within_knot(site, done.initiator);
    }
  }

  Node* find(const Site& site, const Wait& waiter, const Wait& initiator) {
    return site.waiting(waiter) == nullptr ? nullptr : &nodes.at(waiter.attempt.process).at(initiator);
  }
};

const bool kRegistered = register_deadlock<BrachaToueg>({
    .name = "bracha-toueg",
    .credit = "Bracha and Toueg 1987",
    .messages = "up to 4e for each initiator",
    .handles_and = false,
    .handles_or = true,
    .floods = true,
});

}  // namespace
}  // namespace dmebench
