// Site 0 keeps a queue and grants the lock to its head.
#include "dmebench/mutex.hpp"
#include "recovering.hpp"

namespace dmebench {
namespace {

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

const MutexInfo kInfo{
    .name = "centralized",
    .kind = MutexClass::centralized,
    .credit = "folklore",
    .messages_low = "3",
    .messages_high = "3",
    .sync_delay = "2T",
    .predict = Centralized::predict,
};
const bool kRegistered = register_mutex<Centralized>(kInfo);
// The lowest live site becomes the coordinator, and the waiting sites rebuild its queue by asking again.
const bool kRecoveringFormRegistered = register_recovering<Centralized>(kInfo);

}  // namespace
}  // namespace dmebench
