// `deadlock`, and `check` and `trace` for deadlock methods, as a user runs them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"
#include "tests/support/wait_graphs.hpp"

namespace dmebench::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string example(const std::string& name) { return test::quoted(source_path("jobs/examples/" + name)); }

std::vector<CsvRow> deadlock_rows(const std::string& arguments) {
  const Finished run = run_dmebench("deadlock --format csv --repetitions 1 " + arguments);
  EXPECT_EQ(run.status, 0) << run.err << run.out;
  return run.rows();
}

TEST(DeadlockOnRanks, RandomGraphsAgreeWithAnIndependentSearch) {
  const Scratch scratch;
  std::uint64_t seed = 0;
  for (const auto& [sites, single, or_model] :
       {std::tuple("3,7", true, false), {"3,16", false, false}, {"3,5", false, true}}) {
    WaitGraph graph;
    while (graph.edges.size() < 8 || graph.fault_in("", or_model).empty()) graph = WaitGraph::random(++seed, 3, single);
    const std::vector<CsvRow> rows = deadlock_rows("--graph " + test::quoted(scratch.write("graph.csv", graph.csv())) +
                                                   " -n " + sites + (or_model ? " --model or" : ""));
    EXPECT_EQ(rows.size(), or_model ? 4 : single ? 16 : 14);
    for (const CsvRow& row : rows) {
      EXPECT_EQ(graph.fault_in(row.at("victims"), or_model), "") << row.at("algorithm") << '\n' << graph.csv();
    }
  }
}

TEST(DeadlockOnRanks, EveryTransactionCommitsUnderContention) {
  for (const auto& [options, methods] : {std::pair("--resources 16", 14),
                                         {"--resources 12 --batch 1 --shared 0", 15},
                                         {"--resources 16 --shared 0.7 --upgrade 0.5 --resolve preempt", 14},
                                         {"--workload messages --size 3", 3}}) {
    const std::vector<CsvRow> rows = deadlock_rows(std::string("-n 4 --transactions 4 --jitter 20us ") + options);
    EXPECT_EQ(rows.size(), methods);
    for (const CsvRow& row : rows) {
      EXPECT_EQ(number(row, "commits"), 32) << row.at("algorithm");
      EXPECT_EQ(number(row, "missed"), 0) << row.at("algorithm");
    }
  }
}

TEST(DeadlockOnRanks, AScheduleAndARingCostOneVictim) {
  const std::vector<CsvRow> schedule = deadlock_rows("--schedule " + example("hand-over.csv"));
  EXPECT_EQ(schedule.size(), 8);
  for (const CsvRow& row : schedule) EXPECT_EQ(row.at("victims"), "C") << row.at("algorithm");
  const std::vector<CsvRow> ring = deadlock_rows("--workload ring -n 5 -a detectors");
  EXPECT_EQ(ring.size(), 8);
  for (const CsvRow& row : ring) EXPECT_EQ(number(row, "aborts"), 1) << row.at("algorithm");
}

TEST(DeadlockOnRanks, AShortPeriodLeavesOtherRanksTheirTurn) {
  const std::vector<CsvRow> rows = deadlock_rows("--workload ring -n 5 -a menasce-muntz --detect-every 10us");
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(number(rows.front(), "commits"), 5);
}

TEST(DeadlockOnRanks, AMissedDeadlockFailsAndTheSweepGoesOn) {
  const Finished run =
      run_broken("deadlock -a broken-silent,edge-chasing --workload ring -n 3 --repetitions 1 --format csv");
  EXPECT_EQ(run.status, 1);
  ASSERT_EQ(run.rows().size(), 2);
  for (const CsvRow& row : run.rows())
    EXPECT_EQ(row.at("status"), row.at("algorithm") == "edge-chasing" ? "ok" : "missed");
}

TEST(DeadlockOnRanks, ACrashedDetectorIsAFindingAndNoFailure) {
  const Scratch scratch;
  const std::vector<CsvRow> rows =
      deadlock_rows("-n 4 -a central-graph,edge-chasing --fault crash-detector:0 --graph " +
                    test::quoted(scratch.write("graph.csv", "waiter,holder\na,b\nb,a\nc,d\nd,c\n")));
  ASSERT_EQ(rows.size(), 2);
  for (const CsvRow& row : rows) EXPECT_EQ(number(row, "missed"), row.at("algorithm") == "central-graph" ? 2 : 1);
}

TEST(DetectorCrash, ThatNeverStrikesGivesNoWinner) {
  const std::string late = "--engine sim -a central-graph -n 4 --fault crash-detector:0@100ms ";
  EXPECT_EQ(deadlock_rows(late + "--workload ring").at(0).at("status"), "skipped");
  const CsvRow short_loop = deadlock_rows(late + "--transactions 20").at(0);
  EXPECT_EQ(short_loop.at("settled") + short_loop.at("standing"), "0");
  EXPECT_EQ(deadlock_rows(late).at(0).at("status"), "missed") << "a free length must reach the crash";
}

TEST(DeadlockOnRanks, ARowOverItsBudgetLeavesTheOthers) {
  std::string star = "waiter,holder\n";
  for (int leaf = 0; leaf < 4000; ++leaf) star += fmt::format("hub,p{0}\np{0},hub\n", leaf);
  const Scratch scratch;
  const std::vector<CsvRow> rows =
      deadlock_rows("-n 3 -a edge-chasing,central-graph --graph " + test::quoted(scratch.write("star.csv", star)));
  ASSERT_EQ(rows.size(), 2);
  for (const CsvRow& row : rows)
    EXPECT_EQ(row.at("status"), row.at("algorithm") == "central-graph" ? "ok" : "over_budget");
}

TEST(DeadlockCommand, OnlyCentralGraphFallsForThePhantom) {
  const std::vector<CsvRow> rows =
      deadlock_rows("--engine sim -n 4 --schedule " + example("phantom.csv") + " --rtt " + example("phantom-rtt.csv"));
  EXPECT_EQ(rows.size(), 8);
  for (const CsvRow& row : rows) {
    const bool falls = row.at("algorithm") == "central-graph";
    EXPECT_EQ(number(row, "deadlocks"), 0);
    EXPECT_EQ(number(row, "phantom"), falls ? 1 : 0) << row.at("algorithm");
    EXPECT_EQ(row.at("victims"), falls ? "B" : "");
  }
}

TEST(DeadlockCommand, BadInputGetsOneLineAndExitTwo) {
  const Scratch scratch;
  const auto file = [&](const char* name, const char* text) { return test::quoted(scratch.write(name, text)); };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--graph " + file("a.csv", "waiter,owner\na,b\n"), "a.csv:1: the column 'holder' is missing"},
      {"--graph " + file("b.csv", "waiter,holder\na,b\nb,b\n"), "b.csv:3: 'b' waits for itself"},
      {"--schedule " + file("c.csv", "process,action,resource\na,seize,x\n"), "c.csv:2: action"},
      {"-a mitchell-merritt", "one wait at a time"},
      {"-a edge-chasing --workload messages", "AND waits only"},
      {"--workload ring --skew 1", "--skew does not apply"},
      {"--size 9 --resources 4", "cannot lock 9 of 4"},
      {"--transactions 20000000", "the limit is"},
      {"--fault crash:1", "is not crash-detector:SITE"},
      {"-n 4 --fault crash-detector:4", "there is no site 4"},
      {"--shared 0 --upgrade 0.5", "no lock to upgrade"},
      {"--resolve preempt --graph " + example("knot.csv"), "use a --schedule"},
      {"--detect-every 0us", "--detect-every"}};
  for (const auto& [arguments, message] : cases) {
    const Finished run = run_dmebench("deadlock " + arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
  }
}

TEST(DeadlockCheck, SoundMethodsPassAndMeetTheirDeadlocks) {
  const Finished detectors =
      run_dmebench("check -a detectors,no-wait,wait-die,wound-wait,ordered,all-at-once,bankers,timeout -n 2");
  EXPECT_EQ(detectors.status, 0) << detectors.out;
  EXPECT_THAT(detectors.out, ContainsRegex("path-pushing +ring [^\n]* possible +never +passed"));
  for (const CsvRow& row : deadlock_rows("--engine sim --workload ring -n 2 -a detectors")) {
    EXPECT_THAT(detectors.out, ContainsRegex(row.at("algorithm") + " +upgrade [^\n]* possible +never +passed"));
  }
  EXPECT_THAT(detectors.out, ContainsRegex("diffusion +upgrade [^\n]* possible +never +passed"));
  EXPECT_THAT(detectors.out, ContainsRegex("wound-wait +ring [^\n]* never +- +passed"));

  const Finished three = run_dmebench("check -a central-graph,edge-chasing -n 3");
  EXPECT_EQ(three.status, 0) << three.out;
  EXPECT_THAT(three.out, ContainsRegex("central-graph +no deadlock [^\n]* never +possible +passed"));
  EXPECT_THAT(three.out, HasSubstr("B aborts (never deadlocked)"));
}

TEST(DeadlockCheck, CatchesPlantedFaults) {
  for (const auto& [name, failure] : {std::pair("broken-liar", "never deadlocked"),
                                      {"broken-silent", "is missed"},
                                      {"broken-greedy", "two victims"},
                                      {"broken-preempting", "must call abort()"}}) {
    const Finished run = run_broken(std::string("check -n 2 -a ") + name);
    EXPECT_EQ(run.status, 1) << name;
    EXPECT_THAT(run.out, HasSubstr(failure));
  }
}

TEST(DeadlockTable, ALongScheduleWithNoCommitEnds) {
  for (const auto& [engine, length] : {std::pair("sim", 5000), {"mpi", 500}}) {
    std::string rows = "process,action,resource\n";
    for (int row = 0; row < length; ++row) rows += fmt::format("P{},lock,r{}\n", row % 50, row);
    const Scratch scratch;
    const Finished run = run_dmebench(
        fmt::format("deadlock --engine {} -a edge-chasing -n 7 --latency 1ms --repetitions 1 --schedule {}", engine,
                    test::quoted(scratch.write("long.csv", rows))));
    EXPECT_EQ(run.status, 0) << engine << run.out;
  }
}

TEST(DeadlockTable, ADetectorWithUndeclaredPhantomsNeverWins) {
  const Scratch scratch;
  const std::string graph = test::quoted(scratch.write("graph.csv", "waiter,holder\na,b\nb,c\n"));
  const Finished run = run_broken("deadlock --engine sim -a broken-liar,edge-chasing --graph " + graph);
  EXPECT_THAT(run.out, HasSubstr("* edge-chasing"));
  EXPECT_THAT(run.out, HasSubstr("broken-liar is flawed, and never wins"));
}

TEST(DeadlockTrace, DrawsMessagesAndBothGraphsAndKeepsNamesAsText) {
  const Scratch scratch;
  const std::string graph = test::quoted(scratch.write("graph.csv", "waiter,holder\na,<b>&\n<b>&,a\nc,a\n"));
  for (const std::string engine : {"sim", "mpi"}) {
    const Finished run = run_dmebench(fmt::format("trace -a edge-chasing --engine {} --graph {} --out {}", engine,
                                                  graph, test::quoted(scratch.path(engine + ".svg"))));
    ASSERT_EQ(run.status, 0) << run.err;
    const std::string picture = scratch.read(engine + ".svg");
    for (const char* part : {"Probe", "Wait-for graph", "Resource allocation", "&lt;b&gt;&amp; (victim)"}) {
      EXPECT_THAT(picture, HasSubstr(part));
    }
    EXPECT_THAT(picture, Not(HasSubstr("<b>")));
  }
}

}  // namespace
}  // namespace dmebench::test
