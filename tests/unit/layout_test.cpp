#include "families/mutex/layout.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/error.hpp"

namespace dmebench {
namespace {

using namespace mutex;

TEST(Quorums, IntersectForEverySizeUpToAThousand) {
  for (SiteId sites = 1; sites <= 1000; ++sites) {
    const Quorums quorums = cyclic_quorums(sites);
    EXPECT_NO_THROW(require_intersecting(quorums, "cyclic")) << sites;
    EXPECT_NO_THROW(require_intersecting(grid_quorums(sites), "grid")) << sites;
    EXPECT_LE(quorums.front().size(), std::sqrt(1.5 * sites) + 2) << sites;
    EXPECT_EQ(quorums.back().front(), sites - 1) << "a site is its own arbiter";
  }
}

TEST(Quorums, AreProjectivePlanesWhereTheyExist) {
  for (const SiteId order : {2, 3, 4, 5, 7, 8, 9, 11, 16, 25, 27, 64}) {
    EXPECT_EQ(difference_cover((order * order) + order + 1).size(), order + 1) << order;
  }
}

TEST(Quorums, AreTheSmallestKnownAtUsualSizes) {
  for (const auto& [sites, size] : {std::pair{2, 2}, {4, 3}, {8, 4}, {16, 5}, {32, 7}, {64, 9}}) {
    EXPECT_EQ(difference_cover(sites).size(), size) << sites;
  }
}

TEST(Quorums, ThatDoNotMeetAreRefused) {
  EXPECT_THAT([] { require_intersecting({{0, 1}, {1, 2}, {2}}, "file"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("sites 0 and 2 do not intersect")));
}

TEST(Tree, CanBeRootedAtAnySite) { EXPECT_EQ(rooted_at(binary_tree(5), 4), (Tree{1, 4, 0, 1, 4})); }

}  // namespace
}  // namespace dmebench
