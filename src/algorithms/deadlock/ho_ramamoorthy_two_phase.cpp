// Site 0 collects every site's edges. If they hold a cycle it collects again, and trusts only edges seen both times.
#include <iterator>

#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct TwoPhase {
  struct Collect {};
  struct Status {
    std::vector<Edge> edges;
  };
  using Site = DeadlockProtocol<Collect, Status>;
  static constexpr SiteId kController = 0;

  SiteId awaited = 0;
  std::vector<Edge> collected;
  /// Empty except in the second phase.
  std::vector<Edge> first_phase;

  void poll(Site& site) {
    if (site.self() == kController && awaited == 0) collect(site);
  }
  void collect(Site& site) {
    awaited = site.count();
    for (SiteId to = 0; to < site.count(); ++to) site.send(to, Collect{});
  }

  static void on(Site& site, SiteId from, Collect /*collect*/) { site.send(from, Status{site.edges()}); }

  void on(Site& site, SiteId /*from*/, const Status& status) {
    collected.insert(collected.end(), status.edges.begin(), status.edges.end());
    if (--awaited > 0) return;

    std::vector<Edge> edges = std::exchange(collected, {});
    std::ranges::sort(edges);
    if (!first_phase.empty()) {
      // Edges carry wait ids, so one that is in both phases stood all the time between them.
      std::vector<Edge> lasting;
      std::ranges::set_intersection(std::exchange(first_phase, {}), edges, std::back_inserter(lasting));
      for (const Cycle& cycle : find_cycles(std::move(lasting))) site.abort(cycle.front());
    } else if (!find_cycles(edges).empty()) {
      first_phase = std::move(edges);
      collect(site);
    }
  }
};

const bool kRegistered = register_deadlock<TwoPhase>({
    .name = "ho-ramamoorthy-two-phase",
    .kind = DeadlockClass::centralized,
    .credit = "Ho and Ramamoorthy 1982",
    .messages = "2(N-1) a period, 4(N-1) with a cycle",
});

}  // namespace
}  // namespace dmebench
