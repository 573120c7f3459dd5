#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dmebench/mutex_algorithm.hpp"
#include "experiment/faults/fault.hpp"
#include "experiment/network.hpp"

namespace dmebench::mutex {

struct LoadSpec {
  LoadKind kind = LoadKind::high;
  /// Arrivals a second over all sites, for a Poisson load.
  double rate = 0;

  /// "low", "high" or "2000/s".
  static LoadSpec parse(std::string_view text);
  [[nodiscard]] std::string name() const;
};

/// Everything about one repetition of a mutex point.
struct MutexPlan {
  const MutexInfo* algorithm = nullptr;
  Setup setup;
  Network network;
  LoadSpec load;
  Duration hold{};
  Duration think{};
  /// In rising order.
  std::vector<SiteId> requesters;
  /// The run makes at least this many timed entries, and lasts at least this long.
  std::uint64_t least_entries = 1;
  Duration least_time{};
  std::uint64_t seed = 1;
  bool traced = false;
  faults::FaultPlan faults;

  /// Says whether sites can fail or suspect each other.
  [[nodiscard]] bool fallible() const { return !faults.faults.empty() || algorithm->recovers(); }
  [[nodiscard]] bool is_warm_started() const {
    return algorithm->adapts && load.kind != LoadKind::high && !traced && !fallible();
  }
};

}  // namespace dmebench::mutex
