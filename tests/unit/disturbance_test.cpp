#include "engines/mpi/disturbance.hpp"

#include <gmock/gmock.h>

#include "engines/mpi/clock_model.hpp"

namespace dmebench::test {
namespace {

using namespace std::chrono_literals;
using mpi::CpuUsage;

/// Of a run of 100 ms whose sites are all on CPU 0.
Duration lost(const std::vector<CpuUsage>& usage) {
  return mpi::time_lost(std::vector<mpi::Binding>(usage.size()), usage, 100ms);
}

TEST(Disturbance, OnlyTimeThatWentToOthersIsLost) {
  const std::map<int, os::CpuTimes> never_idle{{0, {.busy = 100ms}}};
  EXPECT_EQ(lost({{{100ms, 0ms}, never_idle}}), 0ms);
  EXPECT_EQ(lost({{{60ms, 40ms}, never_idle}}), 40ms);
  EXPECT_EQ(lost({{{50ms, 50ms}, never_idle}, {{50ms, 50ms}}}), 0ms) << "the sites waited for each other";
  EXPECT_EQ(lost({{{35ms, 65ms}, never_idle}, {{35ms, 65ms}}}), 30ms);
  EXPECT_EQ(lost({{{92ms, 0ms}, never_idle}}), 0ms) << "it slept for less than a tick";
  EXPECT_EQ(lost({{{25ms, 20ms}, {{0, {.idle = 40ms}}}}, {{25ms, 20ms}}}), 0ms) << "they waited, and they slept";
  EXPECT_EQ(lost({{{80ms, 0ms}, {{0, {.stolen = 20ms}}}}}), 20ms);
  EXPECT_EQ(lost({{{100ms, 0ms}, {{0, {}}, {1, {.busy = 60ms}}}}}), 50ms) << "on the core's other thread";
}

/// Each run loses the next of these times, in ms out of 100. A negative one is unsafe.
struct Script {
  std::vector<int> losses;
  std::size_t runs = 0;

  Measurement repetition(mpi::Retries& retries) {
    const std::optional<Outcome> kept = retries.least_disturbed([&] {
      const int loss = losses.at(runs++);
      Outcome outcome{{.status = loss < 0 ? Status::unsafe : Status::ok}, nullptr};
      mpi::record_disturbance(std::abs(loss) * 1ms, 100ms, outcome.measurement.figures);
      return outcome;
    });
    return kept.value().measurement;
  }
};

TEST(Disturbance, ARepetitionIsRepeatedAtMostTwice) {
  mpi::Retries retries;
  Script script{{1, 50, 2, 40, 20, 30}};
  EXPECT_EQ(script.repetition(retries).figures["disturbed"], 0);
  EXPECT_EQ(script.runs, 1);
  EXPECT_EQ(script.repetition(retries).figures["disturbed"], 0);
  EXPECT_EQ(script.runs, 3);
  Measurement least = script.repetition(retries);
  EXPECT_EQ(script.runs, 6);
  EXPECT_EQ(least.figures["disturbed"], 1);
  EXPECT_DOUBLE_EQ(least.figures["competing_load"], 0.2);
}

TEST(Disturbance, AFailureIsNeverRepeatedAway) {
  mpi::Retries retries;
  Script script{{-50, 50, -50}};
  EXPECT_EQ(script.repetition(retries).status, Status::unsafe);
  EXPECT_EQ(script.repetition(retries).status, Status::unsafe);
}

TEST(Disturbance, RepeatsStopWhileTheMachineStaysBusy) {
  mpi::Retries retries;
  Script busy{std::vector(300, 50)};
  for (int repetition = 0; repetition < 100; ++repetition) busy.repetition(retries);
  EXPECT_EQ(busy.runs, 104);
  Script calmer{{0, 0, 50, 0}};
  for (int repetition = 0; repetition < 3; ++repetition) EXPECT_EQ(calmer.repetition(retries).figures["disturbed"], 0);
}

TEST(Clocks, ALaterReadingBoundsTheDriftThatThereWas) {
  mpi::ClockEstimator estimator;
  estimator.add({0us, 1000s + 2us, 4us});
  const mpi::ClockModel model = estimator.model();
  EXPECT_GE(model.error_at(100ms), 51us);
  EXPECT_EQ(model.error_until({100ms, 1000s + 100ms + 2us, 100ms + 4us}), 2us);
  EXPECT_EQ(model.error_until({100ms, 1000s + 100ms + 9us, 100ms + 4us}), 9us) << "the clock gained 7 µs";
}

}  // namespace
}  // namespace dmebench::test
