// Chandy, Misra and Haas: each new edge starts a probe, and one that comes back to its initiator has found a cycle.
// An abort may have broken the path meanwhile, so the victim retraces it before it gives way.
#include "waves.hpp"

namespace dmebench {
namespace {

struct EdgeChasing {
  /// The site that started it, and that site's count.
  using Round = std::pair<SiteId, std::uint32_t>;
  struct Probe {
    Round round;
    Wait initiator;
    /// The best on the path so far.
    Wait victim;
    /// The path had a side branch, so breaking this cycle may leave the initiator on another.
    bool forked;
  };
  struct Suspect {
    Probe probe;
  };
  struct Confirm {
    Round round;
    Wait victim;
    Wait member;
  };
  struct Refute {
    Wait victim;
  };
  struct Again {
    Wait initiator;
  };
  using Site = DeadlockProtocol<ToResource<Probe>, ToHolder<Probe>, Suspect, Confirm, Refute, Again>;

  /// It lasts for one wait.
  struct Memory {
    std::map<Round, Wait> came_from;
    /// The probes that named this waiter as victim. The first is being confirmed.
    std::vector<Probe> suspicions;
  };
  std::map<ProcessId, Memory> memories;
  std::uint32_t rounds = 0;

  void on_edges(Site& site, const EdgeChange& change) {
    if (change.added.empty()) return;
    const Probe probe{{site.self(), ++rounds}, change.waiter, change.waiter, change.added.size() > 1};
    send_to_holders(site, ToResource<Probe>{change.waiter, change.resource, probe}, change.added);
  }

  static void on(Site& site, SiteId /*from*/, ToResource<Probe> leg) {
    const std::span<const Attempt> holders = site.holders(leg.from, leg.resource);
    leg.message.forked |= holders.size() > 1;
    send_to_holders(site, leg, holders);
  }

  void on(Site& site, SiteId /*from*/, const ToHolder<Probe>& leg) {
    Probe probe = leg.message;
    const Transaction* holder = site.waiting(leg.edge.holder);
    if (holder == nullptr || outranked(probe.initiator, holder->waiter)) return;
    if (!memory_of(holder->waiter).came_from.emplace(probe.round, leg.edge.waiter).second) return;
    if (holder->waiter == probe.initiator) return site.send(probe.victim.attempt.home, Suspect{probe});
    probe.victim = std::min(probe.victim, holder->waiter, better_victim);
    probe.forked |= holder->pending.size() > 1;
    send_along_edges(site, *holder, probe);
  }

  void on(Site& site, SiteId /*from*/, const Suspect& suspect) {
    if (site.waiting(suspect.probe.victim) == nullptr) return dismiss(site, suspect.probe);
    std::vector<Probe>& suspicions = memory_of(suspect.probe.victim).suspicions;
    suspicions.push_back(suspect.probe);
    if (suspicions.size() == 1) retrace(site, suspect.probe.round, suspect.probe.victim, suspect.probe.victim);
  }

  void retrace(Site& site, const Round& round, const Wait& victim, const Wait& here) {
    const Wait& before = memory_of(here).came_from.at(round);
    site.send(before.attempt.home, Confirm{round, victim, before});
  }

  void on(Site& site, SiteId /*from*/, const Confirm& confirm) {
    if (site.waiting(confirm.member) == nullptr) site.send(confirm.victim.attempt.home, Refute{confirm.victim});
    else if (confirm.member == confirm.victim) site.abort(confirm.victim);
    else retrace(site, confirm.round, confirm.victim, confirm.member);
  }

  void on(Site& site, SiteId /*from*/, const Refute& refute) {
    if (site.waiting(refute.victim) == nullptr) return;
    std::vector<Probe>& suspicions = memory_of(refute.victim).suspicions;
    dismiss(site, suspicions.front());
    suspicions.erase(suspicions.begin());
    if (!suspicions.empty()) retrace(site, suspicions.front().round, refute.victim, refute.victim);
  }

  void on_wait_end(Site& site, const Wait& waiter) {
    if (const auto memory = memories.extract(waiter.attempt.process)) {
      for (const Probe& probe : memory.mapped().suspicions) dismiss(site, probe);
    }
  }

  static void dismiss(Site& site, const Probe& probe) {
    if (probe.forked) site.send(probe.initiator.attempt.home, Again{probe.initiator});
  }

  void on(Site& site, SiteId /*from*/, const Again& again) {
    if (const Transaction* initiator = site.waiting(again.initiator)) {
      const bool forked = initiator->pending.size() > 1;
      send_along_edges(site, *initiator, Probe{{site.self(), ++rounds}, again.initiator, again.initiator, forked});
    }
  }

  Memory& memory_of(const Wait& waiter) { return memories[waiter.attempt.process]; }
};

const bool kRegistered = register_deadlock<EdgeChasing>({
    .name = "edge-chasing",
    .credit = "Chandy, Misra and Haas 1983",
    .messages = "e for each probe, n to confirm",
    .floods = true,
});

}  // namespace
}  // namespace dmebench
