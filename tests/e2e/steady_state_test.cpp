// Default runs against closed forms and far longer runs.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/in_folder.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

std::vector<CsvRow> simulated(const std::string& arguments) {
  return run_dmebench(arguments + " --engine sim --format csv").rows();
}

CsvRow row_of(const std::vector<CsvRow>& rows, const std::string& algorithm, const std::string& load = "") {
  const auto found = std::ranges::find_if(rows, [&](const CsvRow& row) {
    return row.at("algorithm") == algorithm && (load.empty() || row.at("load") == load);
  });
  return found == rows.end() ? CsvRow() : *found;
}

void expect_near(const CsvRow& row, const std::string& figure, double right, double share) {
  EXPECT_NEAR(number(row, figure), right, share * right) << row.at("algorithm") << ' ' << figure;
}

const std::string kQueue = "mutex -n 21 -a centralized --latency 1ns --hold 1ms ";

TEST(SteadyState, IntervalsCoverTheWaitOfAnMD1Queue) {
  for (const auto& [load, seeds, least] : {std::tuple(0.5, 40, 34), std::tuple(0.9, 8, 6)}) {
    const double exact = 1000 * (1 + (load / (2 * (1 - load))));
    int covered = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const CsvRow row = simulated(fmt::format("{} --load {}/s --seed {}", kQueue, 1000 * load, seed)).at(0);
      EXPECT_EQ(row.at("settled"), "1");
      covered += number(row, "sojourn_us_low") <= exact && exact <= number(row, "sojourn_us_high") ? 1 : 0;
    }
    EXPECT_GE(covered, least) << load;
  }
}

TEST(SteadyState, ManyRepetitionsAreNotEachTooShort) {
  const CsvRow row = simulated(kQueue + "--load 950/s --repetitions 99").at(0);
  EXPECT_EQ(row.at("repetitions"), "99");
  expect_near(row, "sojourn_us", 10500, 0.04);
}

TEST(SteadyState, SlowStartsAreLeftOut) {
  EXPECT_EQ(simulated("mutex -a carvalho-roucairol -n 512 --load high").at(0).at("messages_per_cs"), "1022");
  expect_near(simulated("mutex -a raymond -n 4 --latency 100us --hold 100us --think 100ms --load high").at(0),
              "response_us", 700, 0.02);
  const std::string sweep = "mutex --config " + quoted(source_path("jobs/sweeps/offered-load.toml"));
  expect_near(simulated(sweep + " -a raymond --load 4000/s").at(0), "sojourn_us", 15600, 0.05);
  EXPECT_EQ(simulated(sweep + " -a token-ring --load 6000/s").at(0).at("saturated"), "0");
}

TEST(SteadyState, MessageCountsAreTheorys) {
  int predicted = 0;
  for (const CsvRow& row : simulated("mutex -n 3,8,13 --precision 0.5%")) {
    if (row.at("expected_messages_per_cs").empty()) continue;
    ++predicted;
    expect_near(row, "messages_per_cs", number(row, "expected_messages_per_cs"), 0.02);
  }
  EXPECT_GE(predicted, 55);
  double harmonic = 0;
  for (int term = 1; term < 100; ++term) harmonic += 1.0 / term;
  expect_near(simulated("mutex -a naimi-trehel -n 100 --load low").at(0), "messages_per_cs", harmonic, 0.02);
}

TEST(SteadyState, ARateJustOverCapacityNeverWins) {
  // Both hand over in T, so they serve 1/(T + E) = 500 a second.
  const std::string pair = "mutex -a ricart-agrawala,token-ring -n 4 --latency 1ms --hold 1ms --load 450/s,515/s";
  for (const CsvRow& row : simulated(pair)) {
    const bool over = row.at("load") == "515/s";
    EXPECT_EQ(row.at("saturated") + row.at("settled"), over ? "10" : "01");
    EXPECT_TRUE(!over || row.at("standing").empty());
  }
  EXPECT_THAT(run_dmebench(pair + " --engine sim").out, testing::ContainsRegex("token-ring ‡[^\n]*>[0-9]"));
}

TEST(SteadyState, TooLittleEffortIsMarked) {
  EXPECT_EQ(simulated(kQueue + "--load 950/s --effort 0.001").at(0).at("settled"), "0");
  EXPECT_THAT(run_dmebench(kQueue + "--load 950/s --entries 2000 --engine sim").out, HasSubstr("centralized ~"));
}

TEST(SteadyState, DeadlockMethodsKeepTheirLongRunOrder) {
  const std::vector<CsvRow> rows = simulated("deadlock -a wait-die,all-at-once,timeout");
  EXPECT_EQ(row_of(rows, "wait-die").at("standing"), "best");
  expect_near(row_of(rows, "wait-die"), "throughput_per_s", 140'000, 0.05);
  const CsvRow timeout = row_of(rows, "timeout");
  expect_near(timeout, "throughput_per_s", 40'000, 0.15);
  EXPECT_GT(number(timeout, "needless_per_commit"), 0.8 * number(timeout, "aborts_per_commit"));
  EXPECT_EQ(row_of(rows, "all-at-once").at("aborts_per_commit") + ' ' + timeout.at("resources"), "0 512");
}

TEST(FalseStatuses, ThrashingIsNotAMissedDeadlock) {
  EXPECT_EQ(simulated("deadlock -a timeout --skew 1.5 --effort 0.1").at(0).at("status"), "ok");
  EXPECT_NE(simulated("deadlock -a timeout --skew 1.5 --transactions 20").at(0).at("status"), "missed");
}

TEST(FalseStatuses, TheWarmUpHasTheRowsOwnLoad) {
  // At high load it deadlocks at once. Four requests a tenth of a second apart do not meet.
  const Finished run =
      run_dmebench("mutex -a maekawa-basic -n 3 --latency 1ms --load 10/s --entries 4 --repetitions 1 --format csv");
  EXPECT_EQ(run.rows().at(0).at("status"), "ok");
}

TEST(Outage, IsWhatTheFaultCostAndNothingElse) {
  const std::vector<CsvRow> rows = simulated(
      "mutex -a centralized,ricart-agrawala-ft -n 8 --latency 1ms --fault crash-idle --suspect-after 80ms --load "
      "100/s,high");
  for (const std::string load : {"100/s", "high"}) {
    EXPECT_EQ(row_of(rows, "centralized", load).at("outage_us") + row_of(rows, "centralized", load).at("standing"),
              "0best");
  }
  const CsvRow recovered = row_of(rows, "ricart-agrawala-ft", "high");
  expect_near(recovered, "time_to_suspect_us", 80'000, 0.13);
  EXPECT_NEAR(number(recovered, "time_to_repair_us"), 4000, 20)
      << "Propose, Accept, Install, and then Request or Reply";
  EXPECT_EQ(simulated("mutex -a raymond -n 4 --fault pause-holder:7ms").at(0).at("outage_us"), "7000");
}

TEST(Outage, ThroughputAfterIsNotABacklogDraining) {
  const CsvRow row = simulated("mutex -a ricart-agrawala-ft -n 8 --load 10000/s --fault crash-idle").at(0);
  expect_near(row, "throughput_after_per_s", 10'000, 0.1);
}

TEST(SimulatedPoints, AreTheSameOnOneCoreOnManyAndOverRanks) {
  const std::string sweep = quoted(build_path("dmebench")) + " mutex --engine sim -n 3,5 --jitter 5us --format csv";
  const Finished alone = shell("taskset -c $(taskset -pc $$ | grep -o '[0-9]*$') " + sweep);
  ASSERT_EQ(alone.rows().size(), 52);
  EXPECT_EQ(shell(sweep).out, alone.out);
  EXPECT_EQ(shell(mpirun(3) + sweep).out, alone.out);
}

TEST_F(InFolder, ResumeRunsASkippedRepetitionAgain) {
  const std::string sweep = "mutex --engine sim -a lamport -n 3 --load high --format csv --out a.json";
  ASSERT_EQ(run(sweep).status, 0);
  ASSERT_EQ(shell("sed -i 's/\"status\":\"ok\"/\"status\":\"skipped\"/' " + quoted(scratch.path("a.json"))).status, 0);
  EXPECT_EQ(run("report a.json --format csv").rows().at(0).at("status"), "skipped");
  const CsvRow row = run(sweep + " --resume").rows().at(0);
  EXPECT_EQ(row.at("status") + row.at("repetitions"), "ok1");
}

TEST(LostOutput, IsReportedWithStatus3) {
  for (const std::string sweep :
       {"--engine sim -a lamport -n 2", "--engine sim -n 2-40 --entries 9", "-a lamport -n 2 --entries 9"}) {
    const Finished run = run_dmebench("mutex --format csv >/dev/full " + sweep);
    EXPECT_EQ(run.status, 3) << sweep;
    EXPECT_THAT(run.err, HasSubstr("cannot write to standard output: No space left")) << sweep;
  }
}

}  // namespace
}  // namespace dmebench::test
