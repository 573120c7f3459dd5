// Ask everyone. A site with a better claim holds back its reply until it has left.
#include "dmebench/mutex.hpp"
#include "recovering.hpp"

namespace dmebench {
namespace {

struct RicartAgrawala {
  struct Request {
    std::uint64_t time;
  };
  struct Reply {};
  using Site = Protocol<Request, Reply>;

  std::uint64_t clock = 0;
  std::optional<Stamp> claim;  // from request() until release()
  SiteSet awaited;
  SiteSet deferred;

  void init(const Site& site) { clock = site.setup().clock_of(site.self()); }

  void request(Site& site) {
    claim = {++clock, site.self()};
    awaited.assign_others(site.count(), site.self());
    site.broadcast(Request{clock});
    if (awaited.empty()) site.enter();
  }
  void on(Site& site, SiteId from, Request theirs) {
    clock = std::max(clock, theirs.time);
    if (claim && *claim < Stamp{theirs.time, from}) deferred.insert(from);
    else site.send(from, Reply{});
  }
  void on(Site& site, SiteId from, Reply /*reply*/) {
    awaited.erase(from);
    if (awaited.empty()) site.enter();
  }
  void release(Site& site) {
    claim.reset();
    deferred.for_each([&](SiteId peer) { site.send(peer, Reply{}); });
    deferred.clear();
  }

  [[nodiscard]] std::optional<Stamp> stamp() const { return claim; }
  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const { return {"Reply", awaited.members()}; }

  static Prediction predict(const Demand& demand) { return 2 * (demand.sites() - 1); }
};

const MutexInfo kInfo{
    .name = "ricart-agrawala",
    .kind = MutexClass::permission,
    .credit = "Ricart and Agrawala 1981",
    .messages_low = "2(N-1)",
    .messages_high = "2(N-1)",
    .sync_delay = "T",
    .predict = RicartAgrawala::predict,
};
const bool kRegistered = register_mutex<RicartAgrawala>(kInfo);
// The waiting sites ask again, and only the live ones.
const bool kRecoveringFormRegistered = register_recovering<RicartAgrawala>(kInfo);

}  // namespace
}  // namespace dmebench
