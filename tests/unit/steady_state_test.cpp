#include "results/steady_state.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "base/random.hpp"
#include "experiment/run_length.hpp"
#include "tests/support/simulated.hpp"

namespace dmebench::test {
namespace {

Measurement measured(auto batch_mean, Watch watch = Watch::yes) {
  std::vector<Ratio> batches(kBatches);
  for (int batch = 0; batch < kBatches; ++batch) batches[batch] = {10 * batch_mean(batch), 10};
  Measurement measurement{.iterations = 10 * kBatches};
  add_steady_figure(measurement, "wait", batches, watch);
  return measurement;
}

Pooled pooled(const Measurement& run) { return pool(std::array{&run}, "wait", 0.02).value(); }

TEST(BatchMeans, CoverTheMeanOfCorrelatedBatches) {
  for (const double memory : {0.0, 0.5}) {
    Random random{1};
    int covered = 0;
    double noise = 0;
    for (int run = 0; run < 400; ++run) {
      const Pooled mean =
          pooled(measured([&](int) { return 100 + (noise = (memory * noise) + random.fraction() - 0.5); }));
      covered += std::abs(mean.value - 100) <= *mean.margin ? 1 : 0;
    }
    EXPECT_THAT(covered, testing::AllOf(testing::Ge(355), testing::Le(396))) << memory;
  }
}

TEST(BatchMeans, CatchATransientATrendAndAWanderingQueue) {
  EXPECT_EQ(pooled(measured([](int) { return 7.0; })).margin, 0);
  EXPECT_EQ(pooled(measured([](int batch) { return 100.0 + (batch % 3); })).trend, 0);
  EXPECT_EQ(pooled(measured([](int batch) { return batch < 4 ? 200.0 : 100.0 + (batch % 2); })).trend, -1);
  EXPECT_EQ(pooled(measured([](int batch) { return 100.0 + batch; })).trend, 1);
  const auto wave = [](int batch) { return 100 + (50 * std::sin(batch * 0.785)); };
  EXPECT_EQ(pooled(measured(wave)).trend, 0);
  EXPECT_EQ(pooled(measured(wave, Watch::queue)).trend, 1);
}

TEST(Pooling, WeighsRunsAndTakesInHowTheyDiffer) {
  const Measurement low = measured([](int) { return 100.0; });
  Measurement high = measured([](int) { return 200.0; });
  high.batch_means["wait"].weight *= 3;
  const std::array<const Measurement*, 2> runs{&low, &high};
  EXPECT_EQ(pool(runs, "wait", 0.02)->value, 175);
  EXPECT_FALSE(convergence_of(runs, 0.05).settled());
  EXPECT_TRUE(convergence_of(std::span(runs).first(1), 0.05).settled());
}

TEST(TimeShare, SpendsItsBoundWhereTheIntervalIsWidest) {
  const std::vector<Point> points(2, {.least_length = 10});
  const Seconds bound(3);
  TimeShare share(points, {.precision = 0.01, .repetitions = 9}, bound);
  std::array<Seconds, 2> spent{};
  Random random{1};
  for (const std::size_t point : {0, 1}) share.expect(point, 9, {});
  for (int repetition = 0; repetition < 9; ++repetition) {
    for (const std::size_t point : {0, 1}) {
      const std::uint64_t length = share.length(point);
      Measurement run = measured([&](int) { return 100 + (point == 0 ? 0 : 100 * random.fraction()); });
      run.iterations = length;
      const Seconds took(1e-3 * static_cast<double>(length));
      spent.at(point) += took;
      share.add(point, run, length, took);
    }
  }
  EXPECT_GT(spent[1], 10 * spent[0]);
  EXPECT_LE(spent[0] + spent[1], 1.05 * bound);
}

TEST(Starvation, IsCalledByItsName) {
  const Measurement run = simulate_plan(plan_for("favouring", 5, LoadKind::high, 100)).measurement;
  EXPECT_EQ(run.status, Status::stalled);
  EXPECT_THAT(run.detail, testing::StartsWith("starvation: site"));
}

}  // namespace
}  // namespace dmebench::test
