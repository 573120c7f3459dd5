// Site 0 collects two tables from every site, and trusts an edge only if the resource's site and the waiter's agree.
#include "status_tables.hpp"

namespace dmebench {
namespace {

struct OnePhase {
  struct Collect {};
  struct Status {
    StatusTables tables;
  };
  using Site = DeadlockProtocol<Collect, Status>;
  static constexpr SiteId kController = 0;

  Collection collection;

  void poll(Site& site) {
    if (site.self() != kController || collection.awaited > 0) return;
    collection.awaited = site.count();
    for (SiteId to = 0; to < site.count(); ++to) site.send(to, Collect{});
  }
  static void on(Site& site, SiteId from, Collect /*collect*/) { site.send(from, Status{StatusTables::of(site)}); }
  void on(Site& site, SiteId /*from*/, const Status& status) {
    if (std::optional<StatusTables> whole = collection.add(status.tables)) whole->resolve(site);
  }
};

const bool kRegistered = register_deadlock<OnePhase>({
    .name = "ho-ramamoorthy-one-phase",
    .kind = DeadlockClass::centralized,
    .credit = "Ho and Ramamoorthy 1982",
    .messages = "2(N-1) a period",
    .gives_phantoms = true,
});

}  // namespace
}  // namespace dmebench
