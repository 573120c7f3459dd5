// Sites form clusters of about √N. Each cluster's controller breaks the cycles within it, and sends site 0 the
// paths that lead out.
#include <cmath>

#include "status_tables.hpp"

namespace dmebench {
namespace {

struct Hierarchical {
  struct Appoint {};
  struct Collect {};
  struct Status {
    StatusTables tables;
  };
  struct Summary {
    StatusTables tables;
  };
  using Site = DeadlockProtocol<Appoint, Collect, Status, Summary>;
  static constexpr SiteId kCentre = 0;

  Collection cluster;
  Collection centre;

  static SiteId cluster_size(const Site& site) { return static_cast<SiteId>(std::ceil(std::sqrt(site.count()))); }

  void poll(Site& site) {
    if (site.self() != kCentre || centre.awaited > 0) return;
    for (SiteId controller = 0; controller < site.count(); controller += cluster_size(site)) {
      ++centre.awaited;
      site.send(controller, Appoint{});
    }
  }
  void on(Site& site, SiteId /*from*/, Appoint /*appoint*/) {
    cluster.awaited = std::min(cluster_size(site), site.count() - site.self());
    for (SiteId member = 0; member < cluster.awaited; ++member) site.send(site.self() + member, Collect{});
  }
  static void on(Site& site, SiteId from, Collect /*collect*/) { site.send(from, Status{StatusTables::of(site)}); }

  void on(Site& site, SiteId /*from*/, const Status& status) {
    std::optional<StatusTables> whole = cluster.add(status.tables);
    if (!whole) return;
    whole->resolve(site);
    site.send(kCentre, Summary{leading_out(site, *whole)});
  }
  void on(Site& site, SiteId /*from*/, const Summary& summary) {
    if (std::optional<StatusTables> whole = centre.add(summary.tables)) whole->resolve(site);
  }

  /// This takes in paths that only pass through the cluster, and edges that only the centre can match to a request.
  static StatusTables leading_out(const Site& site, const StatusTables& tables) {
    const auto outside = [&](SiteId other) { return other / cluster_size(site) != site.self() / cluster_size(site); };
    StatusTables summary;
    std::vector<Attempt> exits;
    for (const auto& [waiter, resource] : tables.requests) {
      if (!outside(site.site_of(resource))) continue;
      summary.requests.emplace(waiter, resource);
      exits.push_back(waiter.attempt);
    }
    for (const Edge& edge : tables.edges) {
      if (outside(edge.holder.home)) exits.push_back(edge.holder);
    }
    summary.edges = edges_leading_to(tables.edges, std::move(exits));
    for (const Edge& edge : summary.edges) {
      if (tables.in_both(edge)) summary.requests.emplace(edge.waiter, edge.resource);
    }
    return summary;
  }
};

const bool kRegistered = register_deadlock<Hierarchical>({
    .name = "ho-ramamoorthy-hierarchical",
    .kind = DeadlockClass::hierarchical,
    .credit = "Ho and Ramamoorthy 1982",
    .messages = "2(N-1) a period",
    .gives_phantoms = true,
});

}  // namespace
}  // namespace dmebench
