#pragma once

#include <cstdint>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench {

using Quorums = std::vector<std::vector<SiteId>>;

/// What every site of a mutex algorithm knows before the first message. Each vector is indexed by site.
struct Setup {
  SiteId sites = 1;
  SiteId token_site = 0;
  /// Filled for algorithms that need quorums.
  Quorums quorums;
  /// Filled for algorithms that need a tree: the neighbour on the way to `token_site`, whose own entry is itself.
  std::vector<SiteId> toward_token;
  /// Sites with the same number share a host or a place. Empty if all do.
  std::vector<int> groups;
  /// The most entries that one group may make while another waits.
  std::uint32_t cohort_bound = 32;
  /// Logical clocks at the start. Empty if all are 0.
  std::vector<std::uint64_t> clocks;

  [[nodiscard]] std::uint64_t clock_of(SiteId site) const { return clocks.empty() ? 0 : clocks[site]; }
  [[nodiscard]] int group_of(SiteId site) const { return groups.empty() ? 0 : groups[site]; }
};

}  // namespace dmebench
