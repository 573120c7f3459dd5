// Maekawa's protocol on quorums that are paths from the root of a binary tree to a leaf.
#include "maekawa.hpp"

namespace dmebench {
namespace {

struct TreeRules : MaekawaRules {
  /// The path through `site`, so that it is one of its own arbiters.
  static std::vector<SiteId> quorum(const Setup& setup, SiteId site) {
    SiteId leaf = site;
    while ((2 * leaf) + 1 < setup.sites) leaf = (2 * leaf) + 1;
    std::vector<SiteId> path{leaf};
    while (path.back() != 0) path.push_back((path.back() - 1) / 2);
    return path;
  }
};

const bool kRegistered = register_mutex<Maekawa<TreeRules>>({
    .name = "tree-quorum",
    .kind = MutexClass::quorum,
    .credit = "Agrawal and El Abbadi 1991",
    .needs_fifo = true,
    .messages_low = "3 log N",
    .messages_high = "about 4 log N",
    .sync_delay = "T to 2T",
    .predict = Maekawa<TreeRules>::predict,
});

}  // namespace
}  // namespace dmebench
