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
    Survey survey;
  };
  using Site = DeadlockProtocol<ToResource<Query>, ToHolder<Query>, Reply>;

  struct Engagement {
    /// The edge from the parent. None at the initiator.
    std::optional<Edge> engaged_by;
    std::size_t pending = 0;
    Surveyor surveyor;
  };
  /// For each waiting process, by initiator.
  std::map<ProcessId, std::map<Wait, Engagement>> engagements;

  void on_wait(Site& site, const Transaction& own) {
    engagements[own.waiter.attempt.process][own.waiter] = {std::nullopt, own.pending.size(),
                                                           Surveyor::at(own.waiter, own.waiter)};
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
    const Engagement engagement{edge, own->pending.size(), Surveyor::at(own->waiter, query.initiator)};
    const auto [at, first] = engagements[edge.holder.process].try_emplace(query.initiator, engagement);
    if (first) send_along_edges(site, *own, query);
    else site.send(edge.waiter.attempt.home, Reply{query.initiator, edge.waiter, at->second.surveyor.answer(edge)});
  }

  void on(Site& site, SiteId /*from*/, const Reply& reply) {
    if (site.waiting(reply.to) == nullptr) return;
    Engagement& own = engagements.at(reply.to.attempt.process).at(reply.initiator);
    own.surveyor.found.add(reply.survey);
    if (--own.pending > 0) return;
    if (!own.engaged_by) return own.surveyor.abort_within_knot(site, reply.initiator);
    const Edge& edge = *own.engaged_by;
    site.send(edge.waiter.attempt.home,
              Reply{reply.initiator, edge.waiter, own.surveyor.report(edge, reply.to, reply.initiator)});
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
