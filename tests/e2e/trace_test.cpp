#include <gmock/gmock.h>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

std::string scenario(const std::string& name) {
  return " --scenario " + quoted(source_path("jobs/scenarios/" + name + ".scenario"));
}

class TraceCommand : public testing::Test {
 protected:
  [[nodiscard]] std::string out(const std::string& name) const { return " --out " + quoted(scratch_.path(name)); }
  Scratch scratch_;
};

TEST_F(TraceCommand, DrawsAScenarioUnderAnotherAlgorithm) {
  const Finished run = run_dmebench("trace -a ricart-agrawala" + scenario("two-requests") + out("a.svg"));
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("8 messages"));
  EXPECT_THAT(run.out, HasSubstr("Order of entry: 1 0\n"));
  EXPECT_THAT(scratch_.read("a.svg"), HasSubstr(">Request(2)<"));
}

TEST_F(TraceCommand, DrawsWhatTheCheckerSavedAndMarksTheFlaw) {
  ASSERT_EQ(run_dmebench("check -a singhal-basic -n 3 --entries 2" + out("lost")).status, 1);
  for (const std::string name : {"a.svg", "a.html", "a.json"}) {
    EXPECT_EQ(run_dmebench("trace --scenario " + quoted(scratch_.path("lost")) + out(name)).status, 1);
    EXPECT_THAT(scratch_.read(name), HasSubstr("flawed on purpose"));
    EXPECT_THAT(scratch_.read(name), HasSubstr("waits for Token"));
  }
}

TEST_F(TraceCommand, RanksAndTheSimulatorDrawTheSameRunAtLowLoad) {
  for (const std::string engine : {"mpi", "sim"}) {
    const Finished run =
        run_dmebench("trace -a lamport -n 3 --load low --entries 4 --engine " + engine + out(engine + ".html"));
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.out, HasSubstr("3 sites, 24 messages"));
    EXPECT_THAT(scratch_.read(engine + ".html"), HasSubstr("<data value=\"clock\">"));
    scratch_.write(engine, run.out.substr(run.out.find("Order"), std::string("Order of entry: a b c d\n").size()));
  }
  EXPECT_EQ(scratch_.read("mpi"), scratch_.read("sim"));
}

TEST_F(TraceCommand, DrawsARunThatGoesWrong) {
  for (const std::string name : {"no-tie-break", "dropped-reply", "throws"}) {
    const Finished run = run_broken("trace --engine sim -n 3 -a " + name + out(name + ".svg"));
    EXPECT_EQ(run.status, 1) << run.err;
    EXPECT_THAT(run.out, HasSubstr("Failure: "));
    EXPECT_THAT(scratch_.read(name + ".svg"), HasSubstr(">Request(1)<"));
  }
}

TEST_F(TraceCommand, RefusesBadOptionsAndLeavesAnExistingFile) {
  scratch_.write("mine.svg", "mine");
  for (const std::string& options :
       {"-a lamport" + out("mine.svg"), scenario("centralized") + out("mine.svg"), "-a lamport" + out("a.png"),
        std::string("-a lamport"), out("a.svg"), "-a lamport -n 65" + out("a.svg"), "-a all" + out("a.svg"),
        "-a lamport --entries 1000000" + out("a.svg"), "-a token-ring --think 100s" + out("a.svg"),
        scenario("centralized") + " -n 5" + out("a.svg"), scenario("centralized") + " -a raymond" + out("a.svg")}) {
    const Finished run = run_dmebench("trace " + options);
    EXPECT_EQ(run.status, 2) << options;
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
  }
  EXPECT_EQ(scratch_.read("mine.svg"), "mine");
  EXPECT_FALSE(std::filesystem::exists(scratch_.path("a.svg")));
}

}  // namespace
}  // namespace dmebench::test
