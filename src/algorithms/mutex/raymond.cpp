#include "raymond.hpp"

namespace dmebench {
namespace {

/// For each site, the number of requesters that reach the token's first site through it.
std::vector<double> requesters_below(const Demand& demand) {
  const std::vector<SiteId>& parent = demand.setup.toward_token;
  std::vector<double> below(parent.size());
  std::vector<SiteId> children_left(parent.size());
  for (const SiteId requester : demand.requesters) below[requester] = 1;
  for (const SiteId site : parent) ++children_left[site];  // the root is its own child, so it is never a leaf
  for (SiteId first = 0; first < demand.setup.sites; ++first) {
    for (SiteId leaf = first; children_left[leaf] == 0; leaf = parent[leaf]) {
      below[parent[leaf]] += below[leaf];
      --children_left[parent[leaf]];
      children_left[leaf] = -1;
    }
  }
  return below;
}

/// Each crossing of an edge costs a Request and a Token. At low load an edge is crossed when successive
/// requesters lie on its two sides; at high load, twice a round if there are requesters on both.
Prediction predict(const Demand& demand) {
  double crossings = 0;
  for (const double below : requesters_below(demand)) {
    const double share = below / demand.askers();
    if (demand.load == LoadKind::low) crossings += 2 * share * (1 - share);
    else if (share > 0 && share < 1) crossings += 2 / demand.askers();
  }
  return 2 * crossings;
}

const bool kRegistered = register_mutex<Raymond<>>({
    .name = "raymond",
    .kind = MutexClass::token,
    .credit = "Raymond 1989",
    .needs_tree = true,
    .messages_low = "2 x distance",
    .messages_high = "4(N-1)/N",
    .sync_delay = "about 2T",
    .predict = predict,
});

}  // namespace
}  // namespace dmebench
