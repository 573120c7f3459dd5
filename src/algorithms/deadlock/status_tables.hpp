// The one-phase collection of Ho and Ramamoorthy, which their hierarchical form also runs in each cluster.
#pragma once

#include "dmebench/deadlock.hpp"

namespace dmebench {

struct StatusTables {
  /// The resource table: who is queued behind whom.
  std::vector<Edge> edges;
  /// The process table: what each waiter's home says that it lacks.
  std::set<std::pair<Wait, ResourceId>> requests;

  static StatusTables of(const auto& site) {
    StatusTables tables{site.edges(), {}};
    for (const Transaction* transaction : site.waiting()) {
      for (const ResourceId resource : transaction->pending) tables.requests.emplace(transaction->waiter, resource);
    }
    return tables;
  }

  void add(const StatusTables& other) {
    edges.insert(edges.end(), other.edges.begin(), other.edges.end());
    requests.insert(other.requests.begin(), other.requests.end());
  }

  [[nodiscard]] bool in_both(const Edge& edge) const { return requests.contains({edge.waiter, edge.resource}); }

  /// Breaks the cycles among the edges that both tables list, and drops the victims' edges.
  void resolve(auto& site) {
    std::vector<Edge> agreed = edges;
    std::erase_if(agreed, [&](const Edge& edge) { return !in_both(edge); });
    std::set<Wait> victims;
    for (const Cycle& cycle : find_cycles(std::move(agreed))) {
      site.abort(cycle.front());
      victims.insert(cycle.front());
    }
    std::erase_if(edges, [&](const Edge& edge) { return victims.contains(edge.waiter); });
    std::erase_if(requests, [&](const auto& request) { return victims.contains(request.first); });
  }
};

/// Tables that a controller is gathering.
struct Collection {
  SiteId awaited = 0;
  StatusTables tables;

  /// The whole, once the last part is in.
  std::optional<StatusTables> add(const StatusTables& part) {
    tables.add(part);
    if (--awaited > 0) return std::nullopt;
    return std::exchange(tables, {});
  }
};

}  // namespace dmebench
