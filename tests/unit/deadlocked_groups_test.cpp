#include "families/deadlock/deadlocked_groups.hpp"

#include <gmock/gmock.h>

#include <bitset>

#include "base/random.hpp"

namespace dmebench {
namespace {

using namespace deadlock;

using testing::ElementsAre;
using Edges = std::vector<std::pair<ProcessId, ProcessId>>;

constexpr ProcessId kProcesses = 9;
using Set = std::bitset<kProcesses>;

/// Who never finishes, by letting finish whoever can.
Set stuck(const Edges& edges, WaitModel model, Set finished = {}) {
  for (ProcessId round = 0; round < kProcesses; ++round) {
    Set held_up;
    Set answered;
    for (const auto& [waiter, holder] : edges) (finished[holder] ? answered : held_up).set(waiter);
    finished |= model == WaitModel::all ? ~held_up : ~held_up | answered;
  }
  return ~finished;
}

void expect_right_groups(const Edges& edges, WaitModel model) {
  Set listed;
  Set aborted;
  std::vector<ProcessId> aborts;
  for (const DeadlockedGroup& group : deadlocked_groups(kProcesses, edges, model)) {
    for (const ProcessId process : group.members) listed.flip(process);
    for (const ProcessId process : group.behind) listed.flip(process);
    ASSERT_GE(group.cycle.size(), 2);
    EXPECT_THAT(group.cycle, testing::IsSubsetOf(group.members));
    EXPECT_THAT(group.aborts, testing::IsSubsetOf(group.members));
    for (std::size_t at = 0; at < group.cycle.size(); ++at) {
      EXPECT_THAT(edges, testing::Contains(std::pair(group.cycle[at], group.cycle[(at + 1) % group.cycle.size()])));
    }
    aborts.insert(aborts.end(), group.aborts.begin(), group.aborts.end());
  }
  for (const ProcessId process : aborts) aborted.set(process);
  EXPECT_EQ(listed, stuck(edges, model));
  EXPECT_TRUE(stuck(edges, model, aborted).none());
  for (const ProcessId spared : aborts) EXPECT_TRUE(stuck(edges, model, Set(aborted).reset(spared)).any());
  for (ProcessId alone = 0; alone < kProcesses && aborts.size() > 1; ++alone) {
    EXPECT_TRUE(stuck(edges, model, Set().set(alone)).any()) << "one abort would do";
  }
}

TEST(DeadlockedGroups, AgreeWithGraphReduction) {
  Random random{1};
  for (int run = 0; run < 2000 && !HasFailure(); ++run) {
    Edges edges;
    for (auto left = random.below(25); left > 0; --left) {
      const auto waiter = static_cast<ProcessId>(random.below(kProcesses));
      edges.emplace_back(waiter, (waiter + 1 + random.below(kProcesses - 1)) % kProcesses);
    }
    SCOPED_TRACE(testing::PrintToString(edges));
    expect_right_groups(edges, WaitModel::all);
    expect_right_groups(edges, WaitModel::any);
  }
}

TEST(DeadlockedGroups, ThreeCyclesThroughOneProcessCostOneAbort) {
  const auto groups =
      deadlocked_groups(7, {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {0, 3}, {3, 4}, {4, 0}, {5, 4}, {4, 6}}, WaitModel::all);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_THAT(groups[0].members, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(groups[0].behind, ElementsAre(5));
  EXPECT_THAT(groups[0].aborts, ElementsAre(0));
}

TEST(DeadlockedGroups, ALongRingLosesItsYoungest) {
  constexpr ProcessId kLength = 200'000;
  Edges ring;
  for (ProcessId process = 0; process < kLength; ++process) ring.emplace_back(process, (process + 1) % kLength);
  const auto groups = deadlocked_groups(kLength, ring, WaitModel::all);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].cycle.size(), kLength);
  EXPECT_THAT(groups[0].aborts, ElementsAre(kLength - 1));
}

}  // namespace
}  // namespace dmebench
