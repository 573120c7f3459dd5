// In virtual time the figures are exact, so they can be held against theory.
#include <gmock/gmock.h>

#include "families/mutex/catalogue.hpp"
#include "tests/support/simulated.hpp"

namespace dmebench::test {
namespace {

using namespace mutex;

using testing::HasSubstr;

TEST(Costs, MatchTheKnownFiguresAtThirteenSites) {
  struct Known {
    const char* name;
    double low;
    double high;
    double sync;
  };
  for (const Known& known : {Known{"lamport", 36, 36, 1},
                             {"lamport-suppressed", 36, 24, 1},
                             {"ricart-agrawala", 24, 24, 1},
                             {"carvalho-roucairol", 12.1, 24, 1},
                             {"maekawa", 9, 12, 1},
                             {"suzuki-kasami", 11.9, 13, 1},
                             {"singhal", 7.0, 13, 1},
                             {"raymond", 6.04, 3.69, 1.85},
                             {"naimi-trehel", 3.09, 3.57, 1}}) {
    SCOPED_TRACE(known.name);
    const Simulated high = simulate_plan(plan_for(known.name, 13, LoadKind::high, 1300));
    EXPECT_NEAR(high["messages_per_cs"], known.high, known.high / 100);
    EXPECT_NEAR(high["sync_delay_us"] / 10, known.sync, 0.01);
    EXPECT_NEAR(high["sync_hops"], known.sync, 0.01);
    EXPECT_NEAR(high["throughput_per_s"], 1e6 / (high["sync_delay_us"] + 10), 1);
    EXPECT_NEAR(simulate_plan(plan_for(known.name, 13, LoadKind::low, 13000))["messages_per_cs"], known.low,
                known.low / 50);
  }
}

TEST(Costs, AShortRunOfPathReversalHasItsSteadyCost) {
  const Simulated run = simulate_plan(plan_for("naimi-trehel", 2000, LoadKind::low, 4000));
  EXPECT_NEAR(run["messages_per_cs"] / run["expected_messages_per_cs"], 1, 0.02);
}

TEST(Costs, EveryPredictionHolds) {
  for (const MutexInfo* algorithm : select_mutexes("all,recovering")) {
    for (const auto& requesters : {std::vector<SiteId>{0, 1, 2, 3, 4, 5, 6}, {1, 2, 5}}) {
      for (const LoadKind load : {LoadKind::low, LoadKind::high}) {
        MutexPlan plan = plan_for(*algorithm, 7, load, 5000);
        plan.requesters = requesters;
        const Simulated run = simulate_plan(plan);
        if (!run.has("expected_messages_per_cs")) continue;
        EXPECT_NEAR(run["messages_per_cs"] / run["expected_messages_per_cs"], 1, 0.03)
            << algorithm->name << ' ' << plan.load.name() << ' ' << requesters.size();
      }
    }
  }
}

TEST(Costs, ALoneSiteSendsNothing) {
  for (const MutexInfo* algorithm : select_mutexes("all,recovering")) {
    const Simulated run = simulate_plan(plan_for(*algorithm, 1, LoadKind::high, 5));
    EXPECT_EQ(run["messages_per_cs"], 0) << algorithm->name;
    EXPECT_GE(run["entries"], 5);
    EXPECT_FALSE(run.has("sync_delay_us"));
  }
}

TEST(Metrics, LowLoadRespondsInTwoDelaysAndAHold) {
  const Simulated run = simulate_plan(plan_for("ricart-agrawala", 5, LoadKind::low, 40));
  EXPECT_EQ(run.measurement.iterations, 40);
  for (const char* figure : {"response_us", "response_p50_us", "response_p99_us", "sojourn_us"})
    EXPECT_EQ(run[figure], 30);
  EXPECT_EQ(run["max_wait_us"], 20);
  EXPECT_EQ(run["bytes_per_cs"], (4 * 9) + 4);
  EXPECT_EQ(run["messages_per_cs.Reply"], 4);
  EXPECT_FALSE(run.has("sync_delay_us"));
}

TEST(Metrics, ACoordinatorCostsTwoHopsAndSeesEveryMessage) {
  MutexPlan plan = plan_for("centralized", 5, LoadKind::high, 40);
  plan.requesters = {1, 2, 3, 4};
  const Simulated run = simulate_plan(plan);
  EXPECT_EQ(run["messages_per_cs"], 3);
  EXPECT_EQ(run["busiest_site_messages_per_cs"], 3);
  EXPECT_EQ(run["sync_hops"], 2);
  EXPECT_EQ(run["sync_delay_us"], 20);
  EXPECT_EQ(run["overtaken_share"], 0);
}

TEST(Metrics, TheFirstHoldersFreeEntriesAreNotMeasured) {
  MutexPlan plan = plan_for("suzuki-kasami", 4, LoadKind::high, 8);
  plan.network.latency = 1000 * kT;
  const Simulated run = simulate_plan(plan);
  EXPECT_EQ(run["messages_per_cs"], 4);
  EXPECT_EQ(run["handoff_share"], 1);
  EXPECT_NEAR(run["throughput_per_s"], 1e6 / 10010, 0.01);
}

TEST(Metrics, SojournGrowsAndIsFlaggedOnlyInOverload) {
  const auto at_rate = [](double rate) {
    MutexPlan plan = plan_for("ricart-agrawala", 4, LoadKind::poisson, 2000);
    plan.load.rate = rate;
    return simulate_plan(plan);
  };
  const Simulated light = at_rate(2000);
  EXPECT_EQ(light["entries"], 2250) << "with the warm-up";
  EXPECT_EQ(light["saturated"], 0);
  EXPECT_NEAR(light["throughput_per_s"], 2000, 20);
  EXPECT_NEAR(light["sojourn_us"], 31, 1);
  const Simulated heavy = at_rate(100000);  // twice what it can serve
  EXPECT_EQ(heavy["saturated"], 1);
  EXPECT_GT(heavy["sojourn_us"], 50 * heavy["response_us"]);
}

TEST(Metrics, ASlightOverloadIsSaturated) {
  for (const auto& [rate, saturated] : {std::pair(47'000.0, 0), {52'500.0, 1}}) {  // it can serve 50,000 a second
    MutexPlan plan = plan_for("ricart-agrawala", 4, LoadKind::poisson, 30000);
    plan.load.rate = rate;
    EXPECT_EQ(simulate_plan(plan)["saturated"], saturated) << rate;
  }
}

TEST(Metrics, TheSameSeedGivesTheSameFigures) {
  MutexPlan plan = plan_for("maekawa", 9, LoadKind::high, 200);
  plan.network.jitter = 5 * kT;
  const auto figures = simulate_plan(plan).measurement.figures;
  EXPECT_EQ(simulate_plan(plan).measurement.figures, figures);
  ++plan.seed;
  EXPECT_NE(simulate_plan(plan).measurement.figures, figures);
}

TEST(Costs, SitesNearTheTokenTakeNoExtraTurnsAtTheStart) {
  MutexPlan plan = plan_for("carvalho-roucairol", 8, LoadKind::high, 16);
  plan.network.place_of_site = {0, 0, 0, 0, 1, 1, 1, 1};
  plan.network.one_way_between_places = {{{}, 1000 * kT}, {1000 * kT, {}}};
  const Simulated run = simulate_plan(plan);
  EXPECT_GT(run["messages_per_cs"], 0.8 * run["expected_messages_per_cs"]);
}

TEST(Cohort, ServesAPlaceTogetherAndStarvesNobody) {
  const auto in_two_places = [](const char* name) {
    MutexPlan plan = plan_for(name, 8, LoadKind::high, 2000);
    plan.network.place_of_site = plan.setup.groups = {0, 0, 0, 0, 1, 1, 1, 1};
    plan.network.one_way_between_places = {{{}, 1000 * kT}, {1000 * kT, {}}};
    return simulate_plan(plan);
  };
  const Simulated cohort = in_two_places("cohort");
  EXPECT_GT(cohort["throughput_per_s"], 4 * in_two_places("token-ring")["throughput_per_s"]);
  EXPECT_GT(cohort["fairness"], 0.95);
  EXPECT_GT(cohort["overtaken_share"], 0) << "that is what it costs";
}

TEST(Cohort, IsNeverTimedOnOneVisitAlone) {
  MutexPlan plan = plan_for("cohort", 4, LoadKind::high, 8);
  plan.network.place_of_site = plan.setup.groups = {0, 0, 1, 1};
  plan.network.one_way_between_places = {{{}, 1000 * kT}, {1000 * kT, {}}};
  EXPECT_GT(simulate_plan(plan)["max_wait_us"], 10'000);
}

/// Site 0 enters whenever it likes, and no other site ever does.
struct Favouritism final : MutexAlgorithm {
  explicit Favouritism(MutexLink& site) : link(&site) {}
  void start() override {}
  void request() override {
    if (link->self() == 0) link->enter();
  }
  void receive(SiteId /*from*/, MessageType /*type*/, Bytes /*payload*/) override {}
  void release() override {
    link->new_draft();
    link->post(1, 0);
  }
  [[nodiscard]] std::optional<Stamp> stamp() const override { return {}; }
  [[nodiscard]] std::optional<Awaited> awaited() const override { return Awaited{"a turn", {0}}; }
  void save(Writer& /*writer*/) const override {}
  void load(Reader& /*reader*/) override {}
  [[nodiscard]] std::vector<Field> state() const override { return {}; }

  MutexLink* link;
};

TEST(Watchdog, EndsARunInWhichOneSiteStarves) {
  const MutexInfo info{
      .make = [](MutexLink& link) -> std::unique_ptr<MutexAlgorithm> { return std::make_unique<Favouritism>(link); },
      .message_names = {"Note"}};
  const Measurement run = simulate_plan(plan_for(info, 2, LoadKind::high, 10)).measurement;
  EXPECT_EQ(run.status, Status::stalled);
  EXPECT_THAT(run.detail, HasSubstr("site 1 waits for a turn from site 0"));
}

TEST(SafetyCheck, CatchesARaceEvenWhenNoSectionsOverlap) {
  MutexPlan plan = plan_for("two-tokens", 4, LoadKind::high, 50);
  plan.hold = Duration::zero();
  plan.network.jitter = kT;
  EXPECT_EQ(simulate_plan(plan).measurement.status, Status::unsafe);
}

}  // namespace
}  // namespace dmebench::test
