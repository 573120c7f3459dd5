// Site 0 keeps a queue and grants the lock to its head.
#pragma once

#include "dmebench/mutex.hpp"

namespace dmebench {

struct Centralized {
  struct Request {};
  struct Grant {};
  struct Release {};
  using Site = Protocol<Request, Grant, Release>;
  static constexpr SiteId kCoordinator = 0;

  std::optional<SiteId> holder;
  SiteQueue queue;

  static void request(Site& site) { site.send(kCoordinator, Request{}); }
  static void on(Site& site, SiteId /*from*/, Grant /*grant*/) { site.enter(); }
  static void release(Site& site) { site.send(kCoordinator, Release{}); }

  void on(Site& site, SiteId from, Request /*request*/) {
    queue.push_back(from);
    grant_if_free(site);
  }
  void on(Site& site, SiteId /*from*/, Release /*release*/) {
    holder.reset();
    grant_if_free(site);
  }
  void grant_if_free(Site& site) {
    if (holder || queue.empty()) return;
    holder = queue.pop_front();
    site.send(*holder, Grant{});
  }

  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const {
    if (holder) return {"Release", {*holder}};
    return {"Grant", {kCoordinator}};
  }

  /// The coordinator's own entries are free.
  static Prediction predict(const Demand& demand) {
    const bool coordinator_asks = demand.requesters.front() == kCoordinator;
    return coordinator_asks ? 3 * (demand.askers() - 1) / demand.askers() : 3;
  }
};

}  // namespace dmebench
