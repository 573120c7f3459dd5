// Maekawa's protocol on quorums that are paths from the root of a binary tree to a leaf. Paths through both children
// of a dead site stand in for it.
#include "maekawa.hpp"
#include "recovering.hpp"

namespace dmebench {
namespace {

struct TreeRules : MaekawaRules {
  static constexpr bool kGrantsClock = true;

  /// While all live, the path through `site`, so that it is one of its own arbiters.
  static void for_each_arbiter(const Setup& setup, SiteId site, auto visit) {
    if (!setup.quorums.empty()) {
      MaekawaRules::for_each_arbiter(setup, site, visit);
      return;
    }
    while ((2 * site) + 1 < setup.sites) site = (2 * site) + 1;
    for (; site != 0; site = (site - 1) / 2) visit(site);
    visit(0);
  }
};
using TreeQuorum = Maekawa<TreeRules>;

/// A quorum of the subtree under `node`, as places in `live`. Empty if it has none.
std::vector<SiteId> quorum_under(SiteId node, SiteId sites, const std::vector<SiteId>& live) {
  if (node >= sites) return {};
  std::vector<SiteId> left = quorum_under((2 * node) + 1, sites, live);
  std::vector<SiteId> right = quorum_under((2 * node) + 2, sites, live);
  const auto place = std::ranges::lower_bound(live, node);
  if (place == live.end() || *place != node) {
    if (left.empty() || right.empty()) return {};
    left.insert(left.end(), right.begin(), right.end());
    return left;
  }
  const bool leaf = (2 * node) + 1 >= sites;
  std::vector<SiteId>& shorter = left.empty() || (!right.empty() && right.size() < left.size()) ? right : left;
  if (leaf || !shorter.empty()) shorter.push_back(static_cast<SiteId>(place - live.begin()));
  return shorter;
}

std::optional<Setup> arrange_round_the_dead(SiteId sites, const std::vector<SiteId>& live) {
  const std::vector<SiteId> quorum = quorum_under(0, sites, live);
  if (quorum.empty()) return std::nullopt;
  if (std::ssize(live) == sites) return Setup{.sites = sites};
  return Setup{.sites = static_cast<SiteId>(live.size()), .quorums = Quorums(live.size(), quorum)};
}

MutexInfo info(const MutexInfo* under_faults) {
  return {
      .name = "tree-quorum",
      .kind = MutexClass::quorum,
      .credit = "Agrawal and El Abbadi 1991",
      .needs_fifo = true,
      .messages_low = "3 log N",
      .messages_high = "about 4 log N",
      .sync_delay = "T to 2T",
      .predict = TreeQuorum::predict,
      .under_faults = under_faults,
  };
}

const MutexInfo kUnderFaults = recovering_info<TreeQuorum, arrange_round_the_dead>(info(nullptr));
const bool kRegistered = register_mutex<TreeQuorum>(info(&kUnderFaults));

}  // namespace
}  // namespace dmebench
