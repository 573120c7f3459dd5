// Chandy, Misra and Haas for OR waits: queries spread from each process that blocks, and an active process drops
// them. An initiator that gets every reply is deadlocked.
#include "waves.hpp"

namespace dmebench {
namespace {

struct Diffusion {
  struct Query {
    Wait initiator;
  };
  struct Reply {
    Wait initiator;
    Wait to;
    /// Those that the query crossed from here on, from which the initiator picks a victim.
    std::vector<Edge> edges;
  };
  using Site = DeadlockProtocol<ToResource<Query>, ToHolder<Query>, Reply>;

  struct Engagement {
    /// None at the initiator.
    std::optional<Wait> parent;
    std::size_t pending = 0;
    std::vector<Edge> edges;
  };
  /// For each waiting process, by initiator.
  std::map<ProcessId, std::map<Wait, Engagement>> engagements;

  void on_wait(Site& site, const Transaction& own) {
    engagements[own.waiter.attempt.process][own.waiter] = {std::nullopt, own.pending.size(), {}};
    send_along_edges(site, own, Query{own.waiter});
  }
  void on_wait_end(Site& /*site*/, const Wait& waiter) { engagements.erase(waiter.attempt.process); }

  static void on(Site& site, SiteId /*from*/, const ToResource<Query>& leg) {
    send_to_holders(site, leg, site.holders(leg.from, leg.resource));
  }

  void on(Site& site, SiteId /*from*/, const ToHolder<Query>& leg) {
    const auto& [edge, query] = leg;
    const Transaction* own = site.waiting(edge.holder);
    if (own == nullptr || outranked(query.initiator, own->waiter)) return;
    const Engagement engagement{edge.waiter, own->pending.size(), {edge}};
    if (engagements[edge.holder.process].emplace(query.initiator, engagement).second) {
      send_along_edges(site, *own, query);
    } else {
      site.send(edge.waiter.attempt.home, Reply{query.initiator, edge.waiter, {edge}});
    }
  }

  void on(Site& site, SiteId /*from*/, const Reply& reply) {
    if (site.waiting(reply.to) == nullptr) return;
    Engagement& own = engagements.at(reply.to.attempt.process).at(reply.initiator);
    own.edges.insert(own.edges.end(), reply.edges.begin(), reply.edges.end());
    if (--own.pending > 0) return;
    std::vector<Edge> edges = std::exchange(own.edges, {});
    if (own.parent) site.send(own.parent->attempt.home, Reply{reply.initiator, *own.parent, std::move(edges)});
    else abort_within_knot(site, reply.initiator, edges);
  }
};

const bool kRegistered = register_deadlock<Diffusion>({
    .name = "diffusion",
    .credit = "Chandy, Misra and Haas 1983",
    .messages = "up to 2e for each initiator",
    .handles_and = false,
    .handles_or = true,
    .floods = true,
});

}  // namespace
}  // namespace dmebench
