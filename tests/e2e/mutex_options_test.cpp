#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

TEST(MutexOptions, BadOnesGetOneLineAndExitTwo) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-a lamprot", "did you mean 'lamport'"},
      {"--hold 20", "has no unit"},
      {"--load 2000", "write 2000/s"},
      {"--format xml", "choose from table"},
      {"--no-such-option", "--no-such-option"},
      {"-n 0", "from 1 to"},
      {"-n 1,024", "commas separate the numbers"},
      {"--out " + scratch.path("table.csv"), "would hold JSON"},
      {"-n 5000", "--engine sim"},
      {"-n 4 --requesters 1-4", "no site 4"},
      {"--entries 99999999999", "from 1 to 1000000000"},
      {"--engine sim -n 1-100000", "the limit is 100000"},
      {"--engine sim -a ricart-agrawala -n 1000000 --load high", "GiB of memory"},
      {"--engine sim -a rma-mcs", "simulator"},
      {"-a lamport --fault lose-token", "no token to lose"},
      {"-n 4 --fault crash:4", "no site for crash:4"},
      {"--fault pause-holder:1s --load low", "nobody else asks"},
      {"--places a,b", "needs --rtt"},
      {"--rtt " + scratch.path("none.csv"), "No such file"},
      {"--rtt /dev/zero", "not UTF-8"},
      {"--benchmark_filter nothing", "matches any point"},
      {"--quorums " + scratch.write("q.txt", "0 1\n1 2\n2\n"), "do not intersect"},
      {"-n 4 --quorums " + scratch.write("r.txt", "0 1\n1 2\n2 0\n"), "for 3 sites, not 4"},
      {"--tree " + scratch.write("t.csv", "site,parent\n1,2\n2,3\n3,1\n"), "t.csv:4: the edge between sites 3 and 1"},
      {"--out " + scratch.write("taken.json", "mine"), "--overwrite"},
  };
  for (const auto& [options, message] : cases) {
    // Under a cap on memory, to show that the refusal comes before the work.
    const Finished run = shell("ulimit -v 2000000; " + quoted(build_path("dmebench")) + " mutex " + options, 30);
    EXPECT_EQ(run.status, 2) << options;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
    EXPECT_EQ(run.out, "");
  }
  EXPECT_EQ(scratch.read("taken.json"), "mine");
}

TEST(MutexOptions, UnderALauncherAnErrorIsPrintedOnce) {
  for (const auto& [options, message] : {std::pair{"-n 8", "this launch has 3"}, {"--bogus", "--bogus"}}) {
    const Finished run = shell(mpirun(3) + quoted(build_path("dmebench")) + " mutex " + options);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_EQ(run.err.find("dmebench: "), run.err.rfind("dmebench: "));
    EXPECT_THAT(run.err, testing::Not(HasSubstr("MPI_ABORT")));
  }
}

TEST(MutexOptions, GoogleBenchmarksFilterAndTimeWork) {
  const auto rows = [](const std::string& time) {
    return run_dmebench(
               "mutex --engine sim --format csv --benchmark_filter='/token-ring/sites:4/load:high' "
               "--benchmark_min_time=" +
               time)
        .rows();
  };
  ASSERT_EQ(rows("0.01").size(), 1);
  EXPECT_NEAR(number(rows("0.01").at(0), "entries"), 562, 20);  // 20 us each, and an eighth more to warm up
  EXPECT_NEAR(number(rows("0.1s").at(0), "entries"), 5625, 20);
}

TEST(MutexOptions, PlacesGiveSitesTheirDelays) {
  const Scratch scratch;
  const std::string table = scratch.write("rtt.csv", "from,a,b,c\na,,10,100\nb,,,\nc,,,\n");
  const auto response = [&](const std::string& places) {
    return run_dmebench("mutex --engine sim -a ricart-agrawala --load low --hold 1ms --format csv --rtt " + table +
                        places);
  };
  EXPECT_EQ(number(response(" -n 2").rows().at(0), "response_us"), 11'000);
  EXPECT_EQ(number(response(" --places c,a").rows().at(0), "response_us"), 101'000);
  EXPECT_THAT(response(" -n 3").err, HasSubstr("no figure between 'b' and 'c'"));
}

TEST(MutexOptions, MaekawaIsNotTimedInItsOneBestOrder) {
  const std::vector<CsvRow> rows =
      run_dmebench("mutex --engine sim -a maekawa -n 13,31,57 --load high --repetitions 5 --format csv").rows();
  ASSERT_EQ(rows.size(), 3);
  for (const CsvRow& row : rows) EXPECT_THAT(number(row, "sync_hops"), testing::DoubleNear(1.7, 0.3));
}

TEST(MutexOptions, AProgressBarShowsOnlyOnATerminal) {
  const std::string command =
      quoted(build_path("dmebench")) + " mutex -a lamport -n 2 --repetitions 2 --benchmark_min_time 0.3";
  EXPECT_THAT(shell("script -qec " + quoted(command + " >/dev/null") + " /dev/null").out, HasSubstr("lamport/sites:2"));
  // Open MPI 5's TCP transport complains on a machine with no network.
  EXPECT_EQ(shell("OMPI_MCA_btl=^tcp " + command).err, "");
}

}  // namespace
}  // namespace dmebench::test
