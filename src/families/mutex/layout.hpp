// Quorums and trees: the shapes that some algorithms are laid out on.
#pragma once

#include <string_view>
#include <vector>

#include "dmebench/setup.hpp"

namespace dmebench::mutex {

/// Offsets, starting with 0, whose differences cover every residue modulo `sites`. They form a projective plane
/// where one exists, and are close to the fewest elsewhere.
std::vector<SiteId> difference_cover(SiteId sites);
/// Site i takes i + d for each d of the difference cover.
Quorums cyclic_quorums(SiteId sites);
/// The same system of quorums, with the sites' numbers shuffled.
Quorums renumbered(const Quorums& quorums, std::uint64_t seed);
/// A site's row and column.
Quorums grid_quorums(SiteId sites);
/// An InputError, starting with `what`, unless members are in range and every two quorums meet. It calls the
/// first site `first`.
void require_intersecting(const Quorums& quorums, std::string_view what, SiteId first = 0);

/// Each site's parent. The root is its own.
using Tree = std::vector<SiteId>;

Tree binary_tree(SiteId sites);
Tree line_tree(SiteId sites);
Tree star_tree(SiteId sites);
Tree rooted_at(Tree tree, SiteId root);

}  // namespace dmebench::mutex
