// Lock modes, pre-emption, a crashed detector and the budget of work, in the simulator.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/random.hpp"
#include "engines/sim/simulation.hpp"
#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "tests/support/deadlock_runs.hpp"
#include "tests/support/sample.hpp"

namespace dmebench::test {
namespace {

using namespace deadlock;

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string random_rows(std::uint64_t seed) {
  Random random = Random::stream(seed, 0);
  const std::uint64_t processes = 2 + random.below(5);
  const std::uint64_t resources = 1 + random.below(4);
  std::string rows;
  for (std::uint64_t left = 4 + random.below(20); left > 0; --left) {
    const double draw = random.fraction();
    rows += fmt::format("p{},", random.below(processes));
    rows += draw < 0.1 ? "commit\n" : fmt::format("{},r{}\n", draw < 0.6 ? "read" : "write", random.below(resources));
  }
  return rows;
}

TEST(DeadlockModes, RandomSchedulesShowNoMissedDeadlockAndNoUndeclaredPhantom) {
  std::map<std::string, double> deadlocks;
  for (std::uint64_t seed = 0; seed < 10'000 / kThinning && !HasFailure(); ++seed) {
    const std::string rows = random_rows(seed);
    Workload workload = schedule(rows);
    if (workload.single_waits && seed % 3 == 0) workload.model = WaitModel::any;
    DeadlockPlan plan = plan_for(std::move(workload), static_cast<SiteId>(1 + (seed / 2 % 5)), seed);
    plan.victim = seed % 11 < 3 ? VictimRule::fewest_locks : VictimRule::youngest;
    plan.restarts = seed % 7 < 2;
    plan.resolution = plan.restarts ? Resolution::preempt : Resolution::abort;
    for (const DeadlockInfo* method : deadlock_methods()) {
      if (method->name.starts_with("broken-") || method->by_name_only || misfit(*method, plan.workload())) continue;
      const Result result = run(plan, method->name);
      const auto context = [&] { return fmt::format("{}, seed {}: {}\n{}", method->name, seed, result.detail, rows); };
      ASSERT_EQ(result.status, Status::ok) << context();
      EXPECT_TRUE(method->gives_phantoms || result["phantom"] == 0) << context();
      EXPECT_TRUE(method->detects() || method->name == "timeout" || result["deadlocks"] == 0) << context();
      deadlocks[method->name] += result["deadlocks"];
    }
  }
  if (kThinning > 1) return;
  for (const DeadlockInfo* method : named_deadlock_methods("detectors")) {
    EXPECT_TRUE(method->name.starts_with("broken-") || deadlocks[method->name] > 200) << method->name;
  }
}

TEST(DeadlockModes, TheOracleSeesAnUpgradeDeadlockThatNobodyBreaks) {
  const Result result = run(plan_for(schedule("a,read,k\nb,read,k\na,write,k\nb,write,k\nc,read,k\n"), 3), "none");
  EXPECT_EQ(result.status, Status::missed);
  EXPECT_EQ(result.detail, "still deadlocked at the end: a b");
}

TEST(DeadlockModes, UpgradesAddDeadlocksToTheSameLocks) {
  const WorkloadShape readers{.transactions = 6, .resources = 12, .shared = 1};
  WorkloadShape upgraders = readers;
  upgraders.upgrade = 0.5;
  EXPECT_EQ(run(built_in(readers, 4), "edge-chasing")["deadlocks"], 0);
  EXPECT_GT(run(built_in(upgraders, 4), "edge-chasing")["deadlocks"], 5);
  const auto resources_of = [](const WorkloadShape& shape) {
    std::vector<ResourceId> resources;
    for (const Claim& claim : strongest_claims(*make_workload(shape, 4).script(1, 2, 3)))
      resources.push_back(claim.resource);
    return resources;
  };
  EXPECT_EQ(resources_of(readers), resources_of(upgraders));
}

TEST(DeadlockClassics, NoneLeavesThePhilosophersDeadlockedAndRunsOnlyByName) {
  const DeadlockPlan plan = built_in({.kind = WorkloadKind::philosophers}, 5);
  const Result result = run(plan, "none");
  EXPECT_EQ(result.status, Status::missed);
  EXPECT_THAT(result.detail, HasSubstr("P0 P1 P2 P3 P4"));
  EXPECT_EQ(std::ranges::count(named_deadlock_methods("all"), find_deadlock_method("none")), 0);
}

TEST(DeadlockClassics, NoWaitRefusesEvenTheOlderRequester) {
  const DeadlockPlan plan = plan_for(schedule("old,lock,x\nyoung,lock,y\nold,lock,y\n"), 2);
  EXPECT_EQ(run(plan, "no-wait").victims(), "old");
  EXPECT_EQ(run(plan, "wait-die").victims(), "");
}

/// "x y" for each attempt of the process: the locks that it was granted.
std::vector<std::string> grants_to(ProcessId process, DeadlockPlan plan, std::string_view method) {
  plan.method = find_deadlock_method(method);
  const std::optional<Outcome> outcome = sim::simulate(std::make_unique<DeadlockExperiment>(plan));
  EXPECT_EQ(outcome->measurement.figures.at("commits"), plan.workload().processes);
  std::vector<std::string> attempts;
  for (const LogEntry& entry : dynamic_cast<DeadlockExperiment&>(*outcome->experiment).log()) {
    if (entry.kind != LogEntry::Kind::granted || entry.process != process) continue;
    attempts.resize(std::max<std::size_t>(attempts.size(), entry.attempt + 1));
    attempts[entry.attempt] +=
        (attempts[entry.attempt].empty() ? "" : " ") + plan.workload().resource_name(entry.resource);
  }
  return attempts;
}

TEST(DeadlockClassics, APreemptedVictimKeepsItsLocksFromBeforeTheContestedOne) {
  for (const SiteId sites : {1, 2, 5}) {
    DeadlockPlan plan = plan_for(schedule("a,lock,z\nb,lock,w\nb,lock,x\nb,lock,y\na,lock,x\nb,lock,z\n"), sites);
    plan.restarts = true;
    EXPECT_THAT(grants_to(1, plan, "edge-chasing"), ElementsAre("w x y", "w x y z"));
    plan.resolution = Resolution::preempt;
    EXPECT_THAT(grants_to(1, plan, "edge-chasing"), ElementsAre("w x y", "x y z"));
  }
}

TEST(DeadlockClassics, TheBankerHoldsBackTheUnsafeRowOfASchedule) {
  const DeadlockPlan crossed = plan_for(schedule("a,lock,x\nb,lock,y\na,lock,y\nb,lock,x\n"), 3);
  EXPECT_EQ(run(crossed, "edge-chasing")["aborts"], 1);
  const Result result = run(crossed, "bankers");
  EXPECT_EQ(result["aborts"], 0);
  EXPECT_EQ(result["commits"], 2);
}

TEST(DeadlockFault, ACrashedControllerMissesAllAndACrashedPeerOnlyItsOwn) {
  DeadlockPlan plan = plan_for(graph("a,b\nb,a\nc,d\nd,c\ne,f\nf,e\ng,h\n"), 8);
  plan.crashes = {{.site = 0}};
  EXPECT_EQ(run(plan, "central-graph")["missed"], 3);
  EXPECT_EQ(run(plan, "central-graph")["commits"], 2);
  EXPECT_EQ(run(plan, "edge-chasing")["missed"], 1);
  EXPECT_EQ(run(plan, "edge-chasing").victims(), "d f");
  plan.crashes = {{.site = 0}, {.site = 5}};
  EXPECT_EQ(run(plan, "edge-chasing").victims(), "d");
  plan.crashes = {{.site = 0, .at = 1s}};
  EXPECT_EQ(run(plan, "central-graph").status, Status::skipped);
}

TEST(DeadlockBudget, AFloodEndsWithNoFiguresAndTheOthersStand) {
  std::string rows;
  for (int leaf = 0; leaf < 1000; ++leaf) rows += fmt::format("hub,p{0}\np{0},hub\n", leaf);
  DeadlockPlan plan = plan_for(graph(rows), 4);
  plan.effort = 0.1;
  const Result flood = run(plan, "edge-chasing");
  EXPECT_EQ(flood.status, Status::over_budget);
  EXPECT_THAT(flood.figures, ::testing::Not(::testing::Contains(::testing::Key("deadlocks"))));
  EXPECT_EQ(run(plan, "central-graph")["deadlocks"], 1000);
}

TEST(DeadlockBudget, ALongCycleCostsNoMoreThanItsAlgorithmMust) {
  constexpr double kLength = 200;
  std::string rows;
  for (int process = 0; process < kLength; ++process) rows += fmt::format("p{},p{}\n", process, (process + 1) % 200);
  // Each prefix of the one path is pushed once.
  EXPECT_LT(run(plan_for(graph(rows), 4), "path-pushing")["control_bytes"], 4 * sizeof(Wait) * kLength * kLength);
  for (const char* method : {"diffusion", "bracha-toueg"}) {
    const Result result =
        run(built_in({.kind = WorkloadKind::ring, .model = WaitModel::any, .length = 200}, 4), method);
    EXPECT_LT(result["control_bytes"] / result["control_messages"], 100) << method;
  }
}

}  // namespace
}  // namespace dmebench::test
