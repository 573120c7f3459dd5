// `dmebench mutex` on real ranks. It asserts counts and hops, which do not depend on how busy the machine is.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

std::vector<CsvRow> mutex_rows(const std::string& options) {
  const Finished run = run_dmebench("mutex --format csv --repetitions 1 " + options);
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_FALSE(run.rows().empty());
  return run.rows();
}

TEST(MutexOnRanks, CountsAreExact) {
  const std::map<double, double> quorum_size{{3, 2}, {7, 3}, {16, 5}};
  const auto rows =
      mutex_rows("-n 3,7,16 -a lamport,ricart-agrawala,centralized,maekawa --requesters 1-15 --entries 20");
  EXPECT_EQ(rows.size(), 24);
  for (const CsvRow& row : rows) {
    const double sites = number(row, "sites");
    const std::map<std::string, double> expected{{"lamport", 3 * (sites - 1)},
                                                 {"ricart-agrawala", 2 * (sites - 1)},
                                                 {"centralized", 3},
                                                 {"maekawa", 3 * (quorum_size.at(sites) - 1)}};
    if (row.at("algorithm") == "maekawa" && row.at("load") == "high") continue;
    EXPECT_EQ(number(row, "messages_per_cs"), expected.at(row.at("algorithm"))) << row.at("algorithm") << sites;
    EXPECT_EQ(row.at("messages_per_cs"), row.at("expected_messages_per_cs"));
  }
}

TEST(MutexOnRanks, SuzukiKasamiCostsNForEachHandOffInAShortRun) {
  for (const CsvRow& row : mutex_rows("-a suzuki-kasami -n 3,7,16 --latency 1ms --entries 10")) {
    EXPECT_NEAR(number(row, "messages_per_cs"), number(row, "sites") * number(row, "handoff_share"), 1e-3);
  }
}

TEST(MutexOnRanks, SyncTakesOneHopOrTwoThroughACoordinator) {
  for (const CsvRow& row : mutex_rows("-a ricart-agrawala,suzuki-kasami,centralized -n 8 --requesters 1-7 --load high "
                                      "--latency 1ms --jitter 200us --hold 2ms")) {
    const double hops = row.at("algorithm") == "centralized" ? 2 : 1;
    EXPECT_EQ(number(row, "sync_hops"), hops);
    EXPECT_GE(number(row, "sync_delay_us"), hops * 1000) << "no message may land early";
  }
}

TEST(MutexOnRanks, EveryAlgorithmRunsUnderEveryLoadFromOneSite) {
  const auto rows = mutex_rows("-a all,recovering,one-sided -n 1,2,5 --load low,high,5000/s --entries 15");
  EXPECT_EQ(rows.size(), 19 * 9);
  for (const CsvRow& row : rows) {
    EXPECT_EQ(row.at("status"), "ok") << row.at("algorithm");
    EXPECT_GE(number(row, "entries"), 15);
  }
}

TEST(MutexOnRanks, LowLoadCountsAreTheSimulators) {
  const auto counts = [](const std::string& engine) {
    std::map<std::string, std::string> by_algorithm;
    for (const CsvRow& row : mutex_rows("-n 6 --load low --entries 40 --seed 7 --engine " + engine)) {
      if (row.at("algorithm") != "token-ring") by_algorithm[row.at("algorithm")] = row.at("messages_per_cs");
    }
    return by_algorithm;
  };
  EXPECT_EQ(counts("mpi"), counts("sim"));
}

struct Probed {
  std::map<std::string, double> totals;
  std::vector<CsvRow> rows;
};

Probed probe(int ranks, const std::string& options) {
  const Finished run =
      shell(mpirun(ranks) + quoted(build_path("tests/dmebench_probed")) + " mutex --format csv " + options);
  EXPECT_EQ(run.status, 0) << run.err;
  Probed probed{.rows = run.rows()};
  const std::regex count(R"((\w+)=(\d+))");
  for (auto match = std::sregex_iterator(run.err.begin(), run.err.end(), count); match != std::sregex_iterator();
       ++match) {
    probed.totals[(*match)[1]] += std::stod((*match)[2]);
  }
  return probed;
}

TEST(MutexOnRanks, TheProfilingInterfaceSeesTheSendsThatAreReported) {
  for (const std::string point : {"maekawa --load high", "singhal --load low", "token-ring --load high"}) {
    const Probed run = probe(4, "-n 4 --entries 50 --repetitions 1 -a " + point);
    const CsvRow& row = run.rows.at(0);
    EXPECT_GE(run.totals.at("sends"), 50);
    EXPECT_EQ(run.totals.at("sends"), number(row, "messages")) << point;
    EXPECT_EQ(run.totals.at("unreceived"), 0);
  }
}

TEST(MutexOnRanks, MessagesAllocateNothing) {
  const auto allocations = [](int entries) {
    const std::string options = "-a all -n 2 --load high --hold 0us --repetitions 1 --entries ";
    return probe(2, options + std::to_string(entries)).totals.at("allocations");
  };
  EXPECT_LT(allocations(5000) - allocations(500), 1000) << "the longer run sends over 100,000 more messages";
}

TEST(MutexOnRanks, BrokenAlgorithmsAreReportedAndTheSweepGoesOn) {
  const Finished run = run_broken(
      "mutex -a no-tie-break,two-tokens,dropped-reply,throws,bad-site,lamport -n 4 --load high --latency 1ms --entries "
      "40");
  EXPECT_EQ(run.status, 1);
  for (const char* finding :
       {"no-tie-break[^\n]*unsafe", "two-tokens[^\n]*unsafe", "dropped-reply[^\n]*stalled", "site 3 waits for Reply",
        "throws[^\n]*error: at site 1: planted", "bad-site[^\n]*error", "lamport [^\n]* ok"}) {
    EXPECT_THAT(std::regex_replace(run.out, std::regex("\n  (?=\\S+ \\S)"), " "), testing::ContainsRegex(finding));
  }
}

TEST(MutexOnRanks, MessagesThatNeverStopAreAnErrorAtEveryLoad) {
  for (const std::string engine : {"mpi", "sim"}) {
    const Finished run = run_broken("mutex -a undeclared-ring -n 2 --load low,high,2000/s --engine " + engine);
    EXPECT_EQ(run.status, 1);
    for (const std::string load : {"low", "high", "2000/s"}) {
      EXPECT_THAT(run.out, HasSubstr(load + " load: error: its messages go on")) << engine;
    }
  }
}

TEST(MutexOnRanks, ACrashNamesItsPoint) {
  for (const std::string engine : {"mpi", "sim"}) {
    const Finished run = run_broken("mutex -a lamport,crashes -n 2 --load high --engine " + engine);
    EXPECT_GE(run.status, 3);
    EXPECT_THAT(run.err, HasSubstr("crashed while it ran mutex/crashes/sites:2/load:high")) << engine;
  }
}

TEST(MutexOnRanks, MessagesThatWaitPastTheirDelayAreReported) {
  const Finished run = run_broken("mutex -a dawdles -n 3 --load high --latency 100us --repetitions 1");
  EXPECT_THAT(run.out, HasSubstr("Late: in 1 row at N = 3"));
}

TEST(MutexOnRanks, OneSignalEndsAHandlerThatNeverReturns) {
  for (const std::string engine : {"mpi", "sim"}) {
    const Scratch scratch;
    const std::string errors = quoted(scratch.path("errors"));
    const Finished run =
        shell(fmt::format("{0} mutex -a never-returns -n 2 --engine {1} 2>{2} & job=$!;"
                          "until grep -qs stuck {2}; do sleep 0.1; done; kill $job; wait $job",
                          quoted(build_path("tests/dmebench_broken")), engine, errors));
    EXPECT_EQ(run.status, 3) << engine;
    EXPECT_THAT(scratch.read("errors"), HasSubstr("did not stop")) << engine;
  }
}

TEST(MutexOnRanks, TheProtectedCounterCatchesAOneSidedLockThatDoesNotLock) {
  const Finished run = run_broken("mutex -a no-lock -n 3 --load high --hold 2ms --format csv");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.rows().at(0).at("status"), "unsafe");
}

TEST(MutexOnRanks, RecoveringFormsSurviveEachFault) {
  for (const char* fault : {"crash-holder", "crash-idle", "crash:0", "lose-token", "pause-holder:900ms"}) {
    for (const CsvRow& row : mutex_rows(std::string("-a recovering -n 8 --hold 200us --fault ") + fault)) {
      SCOPED_TRACE(row.at("algorithm") + ' ' + fault);
      EXPECT_EQ(row.at("status"), "ok");
      EXPECT_GT(number(row, "recovery_messages"), 0);
      EXPECT_NE(row.at("recovery_us"), "");
    }
  }
}

TEST(MutexOnRanks, AStallUnderAFaultIsAFinding) {
  const Finished run = run_dmebench("mutex -a centralized,ricart-agrawala -n 4 --fault crash-idle --repetitions 1");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::ContainsRegex("centralized [^\n]* ok"));
  EXPECT_THAT(run.out, HasSubstr("site 3 crashed"));
}

TEST(MutexOnRanks, AKilledRankEndsTheJobAndKeepsWhatWasFinished) {
  const Scratch scratch;
  const std::string file = quoted(scratch.path("run.json"));
  // The ranks are the leaves of the tree of processes under the one that this test starts.
  const Finished run = shell(quoted(build_path("dmebench")) + " mutex -n 3 --repetitions 1000 --out " + file +
                             " & job=$!;" + "until grep -qs real_time " + file + "; do sleep 0.1; done; rank=$job;" +
                             "while child=$(pgrep -nP $rank); do rank=$child; done; kill -9 $rank; wait $job");
  EXPECT_EQ(run.status, 3) << run.err;
  EXPECT_FALSE(run_dmebench("report --format csv " + file).rows().empty());
}

}  // namespace
}  // namespace dmebench::test
