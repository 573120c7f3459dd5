#include <gmock/gmock.h>

#include "base/text.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/metrics.hpp"
#include "families/mutex/planting.hpp"
#include "tests/support/sample.hpp"
#include "tests/support/simulated.hpp"

namespace dmebench::test {
namespace {

using namespace faults;
using namespace mutex;

using testing::HasSubstr;

constexpr Duration kSuspectAfter = 40 * kT;

Simulated run_with(std::string_view algorithm, SiteId sites, std::string_view faults, LoadKind load = LoadKind::high) {
  MutexPlan plan = plan_for(algorithm, sites, load, 1);
  plan.load.rate = 20'000;
  plan.faults.suspect_after = kSuspectAfter;
  std::vector<Fault> planted;
  for (const std::string& fault : split(faults)) planted.push_back(Fault::parse(fault));
  plant_faults(plan, planted);
  return simulate_plan(plan);
}

TEST(Faults, PlainAlgorithmsStallWhereTheorySaysAndOnlyThere) {
  // These need nothing of a site that never asks, when it is a leaf and no coordinator, leader or arbiter.
  const std::set<std::string> kSurviveIdleCrash{"centralized",  "suzuki-kasami",      "singhal", "raymond",
                                                "naimi-trehel", "carvalho-roucairol", "cohort"};
  for (const MutexInfo* algorithm : select_mutexes("all")) {
    SCOPED_TRACE(algorithm->name);
    const auto status = [&](std::string_view fault) { return run_with(algorithm->name, 8, fault).measurement.status; };
    EXPECT_EQ(status("pause-holder:2ms"), Status::ok);
    if (algorithm->under_faults != nullptr) continue;
    EXPECT_EQ(status("crash-idle"), kSurviveIdleCrash.contains(algorithm->name) ? Status::ok : Status::stalled);
    EXPECT_EQ(status("crash-holder"), Status::stalled);
    EXPECT_EQ(status("crash:0"), Status::stalled);
    if (algorithm->kind == MutexClass::token) {
      EXPECT_EQ(status("lose-token"), Status::stalled);
    }
  }
}

TEST(Faults, AStallSaysWhoWaitsForWhomAndHasNoRecovery) {
  const Simulated run = run_with("centralized", 4, "crash-holder");
  EXPECT_THAT(run.measurement.detail, HasSubstr("site 0 waits for Release from site 3"));
  EXPECT_THAT(run.measurement.detail, HasSubstr("site 3 crashed in the critical section"));
  EXPECT_FALSE(run.has("recovery_us"));
  EXPECT_EQ(run["throughput_after_per_s"], 0);
}

TEST(Faults, APausedHolderIsFencedAndRejoins) {
  for (const MutexInfo* algorithm : select_mutexes("recovering,tree-quorum")) {
    const Simulated run = run_with(algorithm->name, 7, "pause-holder:2ms");
    EXPECT_EQ(run.measurement.status, Status::ok) << algorithm->name;
    EXPECT_EQ(run["fenced"], 1);
    EXPECT_EQ(std::ranges::count(run.tally.entry_log.tenures, 6, &Tenure::site), 2)
        << "it enters in a later generation";
    EXPECT_NEAR(run["throughput_after_per_s"] / run["throughput_before_per_s"], 1, 0.05);
  }
}

TEST(Faults, APausedSiteDoesNotMakeUpItsShareAlone) {
  MutexPlan plan = plan_for("token-ring-ft", 8, LoadKind::high, 2000);
  plan.faults.suspect_after = kSuspectAfter;
  plant_faults(plan, {Fault::parse("pause-holder:10ms")});
  const Simulated run = simulate_plan(plan);
  EXPECT_NEAR(run["messages_per_cs"], 1, 0.02);
  EXPECT_LT(run["fairness"], 0.999);
}

TEST(Faults, RecoveryTakesTheSuspicionAPeriodAndSixMessages) {
  for (const MutexInfo* algorithm : select_mutexes("recovering")) {
    for (const char* fault : {"crash-holder", "crash:0"}) {
      const Simulated run = run_with(algorithm->name, 8, fault);
      EXPECT_GT(run["recovery_us"], microseconds(kSuspectAfter) - 100) << algorithm->name;
      EXPECT_LE(run["recovery_us"], microseconds(kSuspectAfter + kSuspectAfter / 8 + 6 * kT)) << algorithm->name;
      EXPECT_GT(run["heartbeat_messages"], 0);
    }
  }
}

TEST(Faults, AMinorityNeverStartsAGeneration) {
  for (const MutexInfo* algorithm : select_mutexes("recovering")) {
    const Simulated run = run_with(algorithm->name, 4, "crash:0,crash:1");
    EXPECT_EQ(run.measurement.status, Status::stalled) << algorithm->name;
    EXPECT_THAT(run.tally.entry_log.tenures, testing::Each(testing::Field(&Tenure::generation, 0)));
  }
}

TEST(Faults, TreeQuorumRoutesRoundTheDeadWhileAQuorumRemains) {
  EXPECT_EQ(run_with("tree-quorum", 7, "crash:0").measurement.status, Status::ok);
  EXPECT_EQ(run_with("tree-quorum", 7, "crash:1,crash:3,crash:4,crash:5").measurement.status, Status::ok);
  EXPECT_EQ(run_with("tree-quorum", 7, "crash:0,crash:1,crash:3").measurement.status, Status::stalled);
}

TEST(Faults, StrikeUnderEveryLoad) {
  for (const LoadKind load : {LoadKind::low, LoadKind::poisson}) {
    EXPECT_EQ(run_with("ricart-agrawala-ft", 5, "crash-holder", load).measurement.status, Status::ok);
    EXPECT_EQ(run_with("ricart-agrawala", 5, "crash-holder", load).measurement.status, Status::stalled);
  }
}

TEST(Faults, ALoneRequesterGoesOnAndWholeRequestsAreCounted) {
  EXPECT_GT(run_with("centralized", 2, "crash-idle")["throughput_after_per_s"], 0);
  MutexPlan plan = plan_for("centralized", 4, LoadKind::high, 50'000);
  plan.requesters = {1, 2};
  plan.faults.suspect_after = kSuspectAfter;
  plant_faults(plan, {Fault::parse("pause-holder:100us")});
  const Simulated run = simulate_plan(plan);
  EXPECT_EQ(run["messages_per_cs"], 3);
  EXPECT_NEAR(run["recovery_us"], 120, 0.01) << "the pause, a Release and a Grant";
}

TEST(Faults, ArrivalsThatQueueBehindAPauseAreAllServed) {
  const Simulated run = run_with("centralized", 4, "pause-holder:20ms", LoadKind::poisson);
  EXPECT_GT(run["entries"], 400);
  EXPECT_GT(run["sojourn_us"], 10 * run["response_us"]);
}

TEST(Faults, AFalseSuspicionWithNoFaultGivesNoFigures) {
  MutexPlan plan = plan_for("centralized-ft", 4, LoadKind::high, 100);
  plan.faults.suspect_after = kT / 2;
  const Simulated run = simulate_plan(plan);
  EXPECT_EQ(run.measurement.status, Status::skipped);
  EXPECT_FALSE(run.has("throughput_per_s"));
}

/// One or two faults at random times. The second often strikes while the sites are still recovering from the first.
MutexPlan random_faults(const MutexInfo& algorithm, std::uint64_t seed) {
  Random random{seed};
  const auto sites = static_cast<SiteId>(5 + random.below(2));
  MutexPlan plan = plan_for(algorithm, sites, LoadKind::high, 1);
  plan.seed = seed;
  plan.network.jitter = kT * static_cast<int>(random.below(3));
  plan.faults.suspect_after = kSuspectAfter;
  std::vector<Fault> faults(1 + random.below(2));
  Duration at(random.below(2 * kSuspectAfter.count()));
  auto victim = static_cast<SiteId>(random.below(sites));
  for (Fault& fault : faults) {
    fault = {static_cast<FaultKind>(random.below(5)), victim++ % sites, at,
             Duration(random.below(3 * kSuspectAfter.count()))};
    if (fault.kind == FaultKind::lose_token && algorithm.kind != MutexClass::token) fault.kind = FaultKind::crash;
    at += Duration(random.below(kSuspectAfter.count() * 3 / 2));
  }
  plant_faults(plan, faults);
  return plan;
}

class Recovering : public testing::TestWithParam<const char*> {};

TEST_P(Recovering, ServesEveryLiveSiteInTenThousandRandomRuns) {
  constexpr std::uint64_t kRuns = 10'000 / kThinning;
  const MutexInfo& algorithm = find_mutex(GetParam());
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    const MutexPlan plan = random_faults(algorithm, seed);
    const Simulated run = simulate_plan(plan);
    ASSERT_EQ(run.measurement.status, Status::ok) << "seed " << seed << ": " << run.measurement.detail;
    for (const SiteSummary& site : run.tally.sites) {
      if (site.crashed || !std::ranges::binary_search(plan.requesters, site.site)) continue;
      const bool served_at_the_end = std::ranges::any_of(run.tally.entry_log.tenures, [&](const Tenure& tenure) {
        return tenure.site == site.site && !tenure.exits.empty() &&
               std::ranges::max(tenure.exits) > plan.faults.steady_from;
      });
      ASSERT_TRUE(served_at_the_end) << "seed " << seed << ", site " << site.site;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Faults, Recovering,
                         testing::Values("centralized-ft", "token-ring-ft", "ricart-agrawala-ft", "suzuki-kasami-ft"));

TEST(Fencing, ExcusesOnlyTheOverlapsOfASuspectedSite) {
  Tally log;
  log.entry_log.tenures = {{.site = 1, .generation = 0, .entries = 1, .highest_number = 1, .exits = {5 * kT}},
                           {.site = 2, .generation = 3, .entries = 1, .highest_number = 1, .first_entry = 2 * kT}};
  EXPECT_THAT(check_fencing(log).violation, testing::Optional(HasSubstr("nobody suspected")));
  log.faults.suspected.insert(1);
  EXPECT_EQ(check_fencing(log).violation, std::nullopt);
  EXPECT_EQ(check_fencing(log).fenced, 1);
  log.entry_log.tenures.push_back(
      {.site = 0, .generation = 3, .entries = 1, .highest_number = 1, .first_entry = 9 * kT});
  EXPECT_THAT(check_fencing(log).violation, testing::Optional(HasSubstr("repeated a fencing number")));
}

}  // namespace
}  // namespace dmebench::test
