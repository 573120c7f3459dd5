// Deadlock detectors with one planted fault each. The oracle and the checker must catch them all.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

/// Calls every wait a deadlock.
struct Liar {
  using Site = DeadlockProtocol<>;
  static void on_edges(Site& site, const EdgeChange& change) {
    if (!change.added.empty()) site.abort(change.waiter);
  }
};

/// Finds only the cycles that lie within one site.
struct Silent {
  using Site = DeadlockProtocol<>;
  static void poll(Site& site) {
    for (const Cycle& cycle : find_cycles(site.edges())) site.abort(cycle.front());
  }
};

/// Finds true cycles, and aborts all their members.
struct Greedy {
  struct Report {
    Edge edge;
  };
  using Site = DeadlockProtocol<Report>;
  std::set<Edge> edges;

  static void on_edges(Site& site, const EdgeChange& change) {
    for (const Attempt& holder : change.added) site.send(0, Report{{change.waiter, holder, change.resource}});
  }
  void on(Site& site, SiteId /*from*/, const Report& report) {
    edges.insert(report.edge);
    for (const Cycle& cycle : find_cycles({edges.begin(), edges.end()})) {
      for (const Wait& member : cycle) site.abort(member);
    }
  }
};

/// Would keep its phantoms out of the score.
struct Preempting {
  using Site = DeadlockProtocol<>;
  static void on_edges(Site& site, const EdgeChange& change) { site.preempt(change.waiter.attempt); }
};

/// Never gets out of its own site.
struct Echoing {
  struct Probe {};
  using Site = DeadlockProtocol<Probe>;
  static void on_wait(Site& site, const Transaction& /*transaction*/) { site.send(site.self(), Probe{}); }
  static void on(Site& site, SiteId /*from*/, Probe probe) { site.send(site.self(), probe); }
};

const bool kRegistered = register_deadlock<Liar>({.name = "broken-liar", .handles_or = true}) &&
                         register_deadlock<Silent>({.name = "broken-silent", .handles_or = true}) &&
                         register_deadlock<Greedy>({.name = "broken-greedy", .handles_or = true}) &&
                         register_deadlock<Echoing>({.name = "broken-echoing"}) &&
                         register_deadlock<Preempting>({.name = "broken-preempting"});

}  // namespace
}  // namespace dmebench
