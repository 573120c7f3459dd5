// Agreement on who is alive. The lowest site that is not suspected proposes a generation of the lock for the sites
// that it trusts. Each of them stops using the old one, leaves the critical section and accepts. When all have, the
// new generation is installed. Any two sets that may hold one intersect, so a minority never starts one by itself.
#pragma once

#include <optional>
#include <vector>

#include "dmebench/mutex.hpp"

namespace dmebench {

/// The setup of a generation whose sites are `live`, renumbered from 0. Nothing if they are too few to hold one.
using Arrange = std::optional<Setup> (*)(SiteId sites, const std::vector<SiteId>& live);

std::optional<Setup> arrange_majority(SiteId sites, const std::vector<SiteId>& live);

struct Membership {
  struct Propose {
    /// A multiple of the number of sites, plus the proposer.
    std::uint32_t generation;
    std::vector<SiteId> members;
  };
  struct Accept {
    std::uint32_t generation;
  };
  struct Install {
    std::uint32_t generation;
  };
  /// Asks for a generation later than this one.
  struct Outdated {
    std::uint32_t generation;
  };
  using Site = Sender<Propose, Accept, Install, Outdated>;

  SiteSet suspected;
  /// The latest proposal that this site has heeded. It takes part in no earlier generation.
  Propose latest;
  bool installed = true;
  bool owes_accept = false;
  /// A message of the latest generation was lost.
  bool broken = false;
  /// The leader that has been told that the latest generation is outdated.
  std::optional<SiteId> told;

  // As the leader.
  Propose proposal;
  SiteSet unaccepted;
  std::uint32_t least_wanted = 0;

  void init(SiteId sites);
  void on(Site& site, SiteId from, const Propose& propose);
  void on(Site& site, SiteId from, Accept accept);
  void on(Site& site, SiteId from, Install install);
  void on(Site& site, SiteId from, Outdated outdated);
  /// Called after every event.
  void review(Site& site, bool executing, Arrange arrange);
};

}  // namespace dmebench
