// Ricart and Agrawala's algorithm, in which a permission stays good until its giver asks for it back.
#include "dmebench/mutex.hpp"

namespace dmebench {
namespace {

struct CarvalhoRoucairol {
  struct Request {
    std::uint64_t time;
  };
  struct Reply {};
  using Site = Protocol<Request, Reply>;

  std::uint64_t clock = 0;
  std::optional<Stamp> claim;  // from request() until release()
  SiteSet lacking;
  SiteSet deferred;

  void init(const Site& site) {
    clock = site.setup().clock_of(site.self());
    for (SiteId peer = 0; peer < site.self(); ++peer) lacking.insert(peer);
  }

  void request(Site& site) {
    claim = {++clock, site.self()};
    lacking.for_each([&](SiteId peer) { site.send(peer, Request{clock}); });
    if (lacking.empty()) site.enter();
  }
  void on(Site& site, SiteId from, Request theirs) {
    clock = std::max(clock, theirs.time);
    const bool executing = claim && lacking.empty();
    if (executing || (claim && *claim < Stamp{theirs.time, from})) {
      deferred.insert(from);
      return;
    }
    site.send(from, Reply{});
    const bool surrendered = lacking.insert(from);
    if (claim && surrendered) site.send(from, Request{claim->time});
  }
  void on(Site& site, SiteId from, Reply /*reply*/) {
    lacking.erase(from);
    if (lacking.empty()) site.enter();
  }
  void release(Site& site) {
    claim.reset();
    deferred.for_each([&](SiteId peer) {
      site.send(peer, Reply{});
      lacking.insert(peer);
    });
    deferred.clear();
  }

  [[nodiscard]] std::optional<Stamp> stamp() const { return claim; }
  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const { return {"Reply", lacking.members()}; }
};

/// At low load, each other requester has entered since this one did with probability 1/2.
Prediction predict(const Demand& demand) { return (demand.load == LoadKind::low ? 1 : 2) * (demand.askers() - 1); }

const bool kRegistered = register_mutex<CarvalhoRoucairol>({
    .name = "carvalho-roucairol",
    .kind = MutexClass::permission,
    .credit = "Carvalho and Roucairol 1983",
    .messages_low = "N-1",
    .messages_high = "2(N-1)",
    .sync_delay = "T",
    .predict = predict,
});

}  // namespace
}  // namespace dmebench
