// Every deadlock method, in the simulator.
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "engines/sim/simulation.hpp"
#include "families/deadlock/case_files.hpp"
#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/deadlock_site.hpp"
#include "families/deadlock/schedule_file.hpp"
#include "tests/support/deadlock_runs.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/sample.hpp"
#include "tests/support/wait_graphs.hpp"

namespace dmebench::test {
namespace {

using namespace deadlock;
using namespace sim;

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Kind = LogEntry::Kind;

/// Runs every sound method that fits, and expects each to finish.
void for_each_method(const DeadlockPlan& plan, auto expect) {
  for (const DeadlockInfo* method : deadlock_methods()) {
    if (method->name.starts_with("broken-") || method->by_name_only || misfit(*method, plan.workload())) continue;
    SCOPED_TRACE(fmt::format("{} on {} sites, seed {}", method->name, plan.sites(), plan.seed));
    const Result result = run(plan, method->name);
    ASSERT_EQ(result.status, Status::ok) << result.detail;
    expect(*method, result);
  }
}
void for_each_detector(const DeadlockPlan& plan, auto expect) {
  for_each_method(plan, [&](const DeadlockInfo& method, const Result& result) {
    if (method.detects()) expect(result);
  });
}

void expect_victims(const Workload& workload, const std::string& victims, VictimRule rule = VictimRule::youngest) {
  for (const SiteId sites : {1, 2, 3, 5}) {
    if (sites < workload.sites_needed()) continue;
    DeadlockPlan plan = plan_for(workload, sites, sites);
    plan.victim = rule;
    for_each_method(plan, [&](const DeadlockInfo& method, const Result& result) {
      if (method.detects()) {
        EXPECT_EQ(result.victims(), victims);
        EXPECT_EQ(result["deadlocks"], victims.empty() ? 0 : 1);
      } else if (method.kind != DeadlockClass::baseline) {
        EXPECT_EQ(result["deadlocks"], 0);
      }
    });
  }
}

TEST(DeadlockGraphs, EveryDetectorAgreesWithAnIndependentSearch) {
  double deadlocks = 0;
  for (std::uint64_t seed = 0; seed < 3000 / kThinning && !HasFailure(); ++seed) {
    const auto sites = static_cast<SiteId>(1 + (seed / 2 % 16));
    const WaitGraph input = WaitGraph::random(seed, sites, seed % 3 == 0);
    SCOPED_TRACE(input.csv());
    for (const WaitModel model : kModels) {
      DeadlockPlan plan = plan_for(read_graph(input::Table("random", input.csv()), model), sites, seed);
      plan.victim = seed % 5 == 0 ? VictimRule::fewest_locks : VictimRule::youngest;
      for_each_detector(plan, [&](const Result& result) {
        EXPECT_EQ(input.fault_in(result.victims(), model == WaitModel::any), "") << result.victims();
        EXPECT_EQ(result["phantom"], 0);
        EXPECT_EQ(result["commits"] + result["aborts"], plan.workload().processes);
        deadlocks += result["deadlocks"];
      });
    }
  }
  EXPECT_GT(deadlocks, kThinning == 1 ? 10'000 : 0);
}

TEST(DeadlockGraphs, ALongChainAndALongCycleNeedNoStack) {
  constexpr int kLength = 50'000 / kThinning;
  const std::string last = fmt::format("p{}", kLength - 1);
  std::string rows;
  for (int process = 1; process < kLength; ++process) rows += fmt::format("p{},p{}\n", process, process - 1);
  for (const bool closed : {false, true}) {
    const DeadlockPlan plan = plan_for(graph(rows + (closed ? fmt::format("p0,{}\n", last) : "")), 4);
    for (const char* method : {"edge-chasing", "central-graph"}) {
      const Result result = run(plan, method);
      EXPECT_EQ(result.victims(), closed ? last : "") << method;
      EXPECT_EQ(result["commits"], kLength - (closed ? 1 : 0)) << method;
      EXPECT_LT(result["control_messages"], 30 * kLength) << method;
    }
  }
}

TEST(DeadlockLoad, NothingIsMissedAndEveryTransactionCommits) {
  const std::vector<WorkloadShape> shapes{
      {.transactions = 6, .resources = 12},
      {.transactions = 6, .concurrency = 1, .size = 5, .batch = 3, .resources = 10, .shared = 0.6},
      {.transactions = 6, .size = 3, .batch = 1, .resources = 8, .shared = 0},
      {.transactions = 6, .resources = 12, .shared = 0.7, .upgrade = 0.5},
      {.kind = WorkloadKind::philosophers, .transactions = 6},
      {.kind = WorkloadKind::messages, .model = WaitModel::any, .transactions = 6, .size = 3},
      {.kind = WorkloadKind::messages, .model = WaitModel::any, .transactions = 6, .size = 6},
      {.kind = WorkloadKind::philosophers, .model = WaitModel::any, .transactions = 6}};
  std::map<std::string, double> deadlocks;
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    DeadlockPlan plan = built_in(shapes[seed % shapes.size()], static_cast<SiteId>(1 + (seed % 9)), seed / 8);
    plan.victim = seed % 5 < 2 ? VictimRule::fewest_locks : VictimRule::youngest;
    plan.resolution = seed % 7 < 3 ? Resolution::preempt : Resolution::abort;
    for_each_method(plan, [&](const DeadlockInfo& method, const Result& result) {
      EXPECT_EQ(result["commits"], 6 * plan.workload().processes);
      deadlocks[method.name] += result["deadlocks"];
      if (!method.detects()) return;
      EXPECT_EQ(result["aborts"], result["deadlocks"] + result["stale"] + result["phantom"]);
      EXPECT_TRUE(method.gives_phantoms || result["phantom"] == 0);
    });
  }
  EXPECT_EQ(deadlocks.size(), 17);
  for (const auto& [name, count] : deadlocks) {
    const DeadlockClass kind = find_deadlock_method(name)->kind;
    if (kind == DeadlockClass::prevention || kind == DeadlockClass::avoidance) EXPECT_EQ(count, 0) << name;
    else EXPECT_GT(count, 100) << name;
  }
}

TEST(DeadlockExamples, PhilosophersLoseExactlyOne) {
  for (const WaitModel model : kModels) {
    const DeadlockPlan plan = built_in({.kind = WorkloadKind::philosophers, .model = model, .transactions = 1}, 5);
    for_each_method(plan, [](const DeadlockInfo& method, const Result& result) {
      EXPECT_EQ(result["commits"], 5);
      EXPECT_EQ(result["deadlocks"], method.detects() || method.name == "timeout" ? 1 : 0);
      EXPECT_TRUE(!method.detects() || result["aborts"] == 1);
    });
  }
}

TEST(DeadlockExamples, AWaiterBehindACycleIsSpared) {
  for (const WaitModel model : kModels) {
    expect_victims(graph("P11,P21\nP32,P21\nP32,P33\n", model), "");
    expect_victims(read_graph(input::Table(source_path("jobs/examples/behind-a-cycle.csv")), model), "P21");
  }
}

TEST(DeadlockExamples, OnlyAKnotIsAnOrDeadlock) {
  expect_victims(read_graph(input::Table(source_path("jobs/examples/knot.csv")), WaitModel::any), "d");
}

TEST(DeadlockShapes, DetectionThatStartsOutsideTheCycleEnds) {
  for (const WaitModel model : kModels) {
    expect_victims(graph("b,c\nc,b\na,b\n", model), "c");
    expect_victims(schedule("b,lock,x\nb,lock,w\nc,lock,y\nb,lock,y\nc,lock,x\na,lock,w\n", model), "c");
  }
}

TEST(DeadlockShapes, OneSitesReportDoesNotOverwriteAnothers) {
  expect_victims(graph("t,x\nt,y\nx,t\n"), "x");
  expect_victims(graph("t,x\nt,y\ny,t\n"), "y");
  expect_victims(graph("t,x\nt,y\ny,t\n", WaitModel::any), "");
}

TEST(DeadlockShapes, EdgesMoveWhenALockChangesHands) {
  for (const WaitModel model : kModels) {
    expect_victims(read_schedule("", input::read_text_file(source_path("jobs/examples/hand-over.csv")), model), "C");
  }
}

TEST(DeadlockShapes, OfTwoAlikeExactlyOneAborts) {
  for (const WaitModel model : kModels) {
    expect_victims(graph("a,b\nb,a\n", model), "b", VictimRule::fewest_locks);
    expect_victims(schedule("a,lock,x\nb,lock,y\na,lock,y\nb,lock,x\n", model), "b", VictimRule::fewest_locks);
  }
}

TEST(DeadlockShapes, TheVictimRuleIsFollowed) {
  for (const WaitModel model : kModels) {
    const Workload cycle = graph("a,b\nb,c\nc,a\nx,a\ny,c\n", model);
    expect_victims(cycle, "c", VictimRule::youngest);
    expect_victims(cycle, "b", VictimRule::fewest_locks);
  }
}

/// One site of a ring of two, whose peer never answers.
struct LoneSite final : Outbox {
  explicit LoneSite(DeadlockPlan ring) : plan(std::move(ring)), site(0, plan, *this) {
    site.set_up();
    site.start();
  }

  void send(SiteId /*to*/, MessageType /*type*/, Bytes /*payload*/) override {}
  void set_timer(const Timer& timer) override {
    if (timer.kind != Timer::Kind::reminder) next = timer;
  }
  void record(const LogEntry& entry) override { aborts += entry.kind == Kind::aborted ? 1 : 0; }

  Wait run_until_it_waits() {
    while (next) site.ring(*std::exchange(next, std::nullopt));
    return site.blocked().at(0)->waiter;
  }
  void deliver(const auto& message) {
    Writer bytes;
    encode(bytes, message);
    site.receive(1, lock_protocol::kTypeOf<std::remove_cvref_t<decltype(message)>>, bytes.bytes());
  }

  DeadlockPlan plan;
  std::optional<Timer> next;
  int aborts = 0;
  DeadlockSite site;
};

TEST(DeadlockShapes, ALateNoticeSparesTheNewAttempt) {
  DeadlockPlan plan = built_in({.kind = WorkloadKind::ring}, 2);
  for (const DeadlockInfo* method : deadlock_methods()) {
    if (method->name.starts_with("broken-")) continue;
    plan.method = method;
    LoneSite lone(plan);
    const Wait first = lone.run_until_it_waits();
    lone.deliver(lock_protocol::Abort{first});
    const Wait second = lone.run_until_it_waits();
    lone.deliver(lock_protocol::Abort{first});
    lone.deliver(lock_protocol::Preempt{first.attempt});
    EXPECT_EQ(lone.aborts, 1) << method->name;
    EXPECT_EQ(lone.run_until_it_waits(), second) << method->name;
    EXPECT_EQ(second.attempt.birth, first.attempt.birth) << method->name;
  }
}

TEST(DeadlockShapes, AWoundedHoldersLocksMoveOnlyAfterItStops) {
  DeadlockPlan plan = built_in({.resources = 8, .shared = 0}, 4);
  plan.hold = 1ms;
  plan.method = find_deadlock_method("wound-wait");
  const std::optional<Outcome> outcome = simulate(std::make_unique<DeadlockExperiment>(plan));
  std::map<ResourceId, LogEntry> last_grant;
  std::map<std::pair<ProcessId, std::uint32_t>, LogEntry> ends;
  int taken_from_the_wounded = 0;
  for (const LogEntry& entry : dynamic_cast<DeadlockExperiment&>(*outcome->experiment).log()) {
    if (entry.kind == Kind::committed || entry.kind == Kind::aborted) ends[{entry.process, entry.attempt}] = entry;
    if (entry.kind != Kind::granted) continue;
    if (last_grant.contains(entry.resource)) {
      const auto end = ends.find({last_grant[entry.resource].process, last_grant[entry.resource].attempt});
      ASSERT_NE(end, ends.end());
      EXPECT_LE(end->second.time, entry.time);
      taken_from_the_wounded += end->second.kind == Kind::aborted ? 1 : 0;
    }
    last_grant[entry.resource] = entry;
  }
  EXPECT_GT(taken_from_the_wounded, 10);
}

TEST(DeadlockChoice, AMisfitIsRefusedIfNamedAndSkippedUnderAll) {
  const Workload fork = graph("a,b\na,c\n");
  EXPECT_THROW(select_deadlock_methods("mitchell-merritt", fork), InputError);
  EXPECT_THROW(select_deadlock_methods("wait-die", fork), InputError);
  EXPECT_THROW(select_deadlock_methods("edge-chasing", graph("a,b\n", WaitModel::any)), InputError);
  const MethodChoice all = select_deadlock_methods("all", fork);
  EXPECT_THAT(all.notes, ::testing::Contains(HasSubstr("skipped mitchell-merritt")));
  EXPECT_TRUE(std::ranges::all_of(all.methods, &DeadlockInfo::detects));
}

}  // namespace
}  // namespace dmebench::test
