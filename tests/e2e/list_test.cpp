#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

TEST(List, GivesClassesCostsNeedsAndFlaws) {
  const Finished list = run_dmebench("list");
  EXPECT_EQ(list.status, 0);
  EXPECT_THAT(list.out, testing::ContainsRegex("lamport +permission +3\\(N-1\\) +3\\(N-1\\) +T +FIFO"));
  EXPECT_THAT(list.out, testing::ContainsRegex("maekawa-basic +quorum[^\n]*\n +flawed: "));
}

}  // namespace
}  // namespace dmebench::test
