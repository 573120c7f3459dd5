#include <gmock/gmock.h>

#include "families/deadlock/oracle.hpp"
#include "tests/support/deadlock_runs.hpp"

namespace dmebench::test {
namespace {

using namespace deadlock;

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Kind = LogEntry::Kind;

TEST(DeadlockOracle, CatchesADetectorThatLies) {
  const Result result = run(plan_for(graph("a,b\nb,c\n"), 3), "broken-liar");
  EXPECT_GE(result["phantom"], 1);
  EXPECT_EQ(result["deadlocks"], 0);
  EXPECT_GT(run(built_in({.resources = 12}, 4), "broken-liar")["phantom"], 10);
  EXPECT_THAT(run(plan_for(graph("a,b\n"), 2), "broken-preempting").detail, HasSubstr("must call abort()"));
}

TEST(DeadlockOracle, CatchesADetectorThatStaysSilent) {
  for (const WaitModel model : kModels) {
    const Result result = run(plan_for(graph("a,b\nb,a\nc,d\nd,c\ne,a\n", model), 2), "broken-silent");
    EXPECT_EQ(result.status, Status::missed);
    EXPECT_EQ(result["missed"], 2);
  }
  EXPECT_EQ(run(built_in({.resources = 12}, 4), "broken-silent").status, Status::missed);
}

TEST(DeadlockOracle, TellsStaleFromTrueAndACycleFromAKnot) {
  const Result greedy = run(plan_for(graph("a,b\nb,c\nc,a\n"), 1), "broken-greedy");
  EXPECT_EQ(greedy["deadlocks"], 1);
  EXPECT_EQ(greedy["stale"], 2);
  EXPECT_EQ(greedy["phantom"], 0);
  const Result open_cycle = run(plan_for(graph("a,b\nb,a\nb,c\n", WaitModel::any), 1), "broken-greedy");
  EXPECT_EQ(open_cycle["deadlocks"], 0);
  EXPECT_EQ(open_cycle["phantom"], 2);
}

TEST(DeadlockOracle, CallsATimeoutTrueOrNeedless) {
  DeadlockPlan plan = plan_for(graph("a,b\nb,a\nc,d\n"), 4);
  plan.hold = 1ms;
  const Result result = run(plan, "timeout");
  EXPECT_EQ(result["deadlocks"], 1);
  EXPECT_EQ(result["needless"], 2);
}

TEST(DeadlockOracle, IgnoresClocksAndSeesAConflictingGrant) {
  Oracle oracle(graph("a,b\nb,a\n"));
  for (const ProcessId process : {0U, 1U})
    oracle.read({.kind = Kind::granted, .process = process, .resource = process});
  for (const ProcessId process : {0U, 1U}) {
    oracle.read({.kind = Kind::queued, .process = process, .resource = 1 - process, .time = 1s});
  }
  EXPECT_EQ(oracle.read({.kind = Kind::aborted, .process = 0, .time = 0s})->kind, AbortKind::deadlocked);
  EXPECT_FALSE(oracle.unsafe());
  oracle.read({.kind = Kind::granted, .process = 1, .resource = 0});
  EXPECT_TRUE(oracle.unsafe());
}

}  // namespace
}  // namespace dmebench::test
