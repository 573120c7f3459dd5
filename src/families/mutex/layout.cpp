#include "families/mutex/layout.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "base/random.hpp"

namespace dmebench::mutex {
namespace {

Tree make_tree(SiteId sites, SiteId (*parent)(SiteId)) {
  Tree tree(sites);
  for (SiteId site = 1; site < sites; ++site) tree[site] = parent(site);
  return tree;
}

/// For each site, those whose quorums it is in.
using Users = std::vector<boost::dynamic_bitset<>>;

std::optional<std::pair<std::size_t, std::size_t>> first_apart(const Quorums& quorums, const Users& users) {
  for (std::size_t site = 0; site < quorums.size(); ++site) {
    boost::dynamic_bitset<> met(quorums.size());
    for (const SiteId member : quorums[site]) met |= users[member];
    if (!met.all()) return std::pair(site, (~met).find_first());
  }
  return std::nullopt;
}

}  // namespace

Quorums cyclic_quorums(SiteId sites) {
  const std::vector<SiteId> offsets = difference_cover(sites);
  Quorums quorums(sites, offsets);
  for (SiteId site = 0; site < sites; ++site) {
    for (SiteId& member : quorums[site]) member = (member + site) % sites;
  }
  return quorums;
}

Quorums renumbered(const Quorums& quorums, std::uint64_t seed) {
  std::vector<SiteId> number_of(quorums.size());
  Random random{seed};
  for (SiteId site = 0; site < std::ssize(quorums); ++site) {
    number_of[site] = site;
    std::swap(number_of[site], number_of[random.below(site + 1)]);
  }
  Quorums result(quorums.size());
  for (std::size_t site = 0; site < quorums.size(); ++site) {
    for (const SiteId member : quorums[site]) result[number_of[site]].push_back(number_of[member]);
  }
  return result;
}

Quorums grid_quorums(SiteId sites) {
  const auto width = static_cast<SiteId>(std::ceil(std::sqrt(sites)));
  Quorums quorums(sites);
  for (SiteId site = 0; site < sites; ++site) {
    const SiteId row = site - (site % width);
    for (SiteId member = row; member < std::min(row + width, sites); ++member) quorums[site].push_back(member);
    for (SiteId member = site % width; member < sites; member += width) {
      if (member != site) quorums[site].push_back(member);
    }
  }
  return quorums;
}

void require_intersecting(const Quorums& quorums, std::string_view what, SiteId first) {
  const std::size_t sites = quorums.size();
  Users users(sites, boost::dynamic_bitset<>(sites));
  for (std::size_t site = 0; site < sites; ++site) {
    if (quorums[site].empty()) throw InputError("{}: site {} has no quorum", what, first + site);
    for (const SiteId member : quorums[site]) {
      if (member < 0 || std::cmp_greater_equal(member, sites)) {
        throw InputError("{}: the quorum of site {} names site {}, but the sites are {} to {}", what, first + site,
                         first + member, first, first + sites - 1);
      }
      if (users[member].test_set(site)) {
        throw InputError("{}: the quorum of site {} names site {} twice", what, first + site, first + member);
      }
    }
  }
  const auto apart = first_apart(quorums, users);
  if (!apart) return;
  Quorums with_owners = quorums;
  for (SiteId site = 0; site < std::ssize(quorums); ++site) {
    with_owners[site].push_back(site);
    users[site].set(site);
  }
  throw InputError("{}: the quorums of sites {} and {} do not intersect{}", what, first + apart->first,
                   first + apart->second,
                   first_apart(with_owners, users) ? "" : "; they all would if each site were in its own quorum");
}

Tree binary_tree(SiteId sites) {
  return make_tree(sites, [](SiteId site) { return (site - 1) / 2; });
}

Tree line_tree(SiteId sites) {
  return make_tree(sites, [](SiteId site) { return site - 1; });
}

Tree star_tree(SiteId sites) { return Tree(sites, 0); }

Tree rooted_at(Tree tree, SiteId root) {
  for (SiteId site = root, toward_root = root;;) {
    const SiteId parent = std::exchange(tree[site], toward_root);
    if (parent == site) return tree;
    toward_root = std::exchange(site, parent);
  }
}

}  // namespace dmebench::mutex
