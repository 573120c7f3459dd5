#include <gmock/gmock.h>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(CheckCommand, EverySoundAlgorithmPasses) {
  for (const std::string size : {"-n 1,2,3 --entries 1", "-n 2 --entries 2", "-n 2 --entries 3 --cohort-bound 1"}) {
    const Finished run = run_dmebench("check -a all,recovering " + size);
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_THAT(run.out, ContainsRegex("token-ring +2 [^\n]* passed"));
  }
}

TEST(CheckCommand, OnlyTheRecoveringFormsSurviveACrash) {
  const Finished run = run_dmebench("check -n 3 --crashes 1");
  EXPECT_EQ(run.status, 1);
  for (const std::string name :
       {"centralized-ft", "ricart-agrawala-ft", "suzuki-kasami-ft", "token-ring-ft", "tree-quorum"}) {
    EXPECT_THAT(run.out, ContainsRegex("\n" + name + " +3 [^\n]* passed"));
  }
  EXPECT_THAT(run.out, ContainsRegex("\nricart-agrawala +3 [^\n]* deadlock"));
}

TEST(CheckCommand, TraceDrawsTheCrashOfACounterexample) {
  const Scratch scratch;
  const std::string scenario = quoted(scratch.path("found.scenario"));
  EXPECT_EQ(run_dmebench("check -a centralized --crashes 1 --out " + scenario).status, 1);
  const Finished run = run_dmebench("trace --scenario " + scenario + " --out " + quoted(scratch.path("found.svg")));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("site 0 crashed"));
  EXPECT_THAT(scratch.read("found.svg"), HasSubstr(">crash<"));
}

TEST(CheckCommand, ThoseThatNeedNoFifoPassWithoutIt) {
  const std::string names = "ricart-agrawala,suzuki-kasami,centralized,carvalho-roucairol,raymond,naimi-trehel,singhal";
  EXPECT_EQ(run_dmebench("check --reorder -n 3 -a " + names).status, 0);
  EXPECT_EQ(run_dmebench("check --reorder -n 2 --entries 2 -a " + names).status, 0);
}

TEST(CheckCommand, PrintsAndSavesACounterexampleButOverwritesNothingUnasked) {
  const Scratch scratch;
  const std::string command = "check -a maekawa-basic -n 3 --out " + quoted(scratch.path("found.scenario"));
  const Finished run = run_dmebench(command);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, ContainsRegex("maekawa-basic \\(flawed\\) +3 [^\n]* deadlock"));
  EXPECT_THAT(run.out, HasSubstr("1. site 0 requests: sends Request(time=1) to 1"));
  EXPECT_THAT(scratch.read("found.scenario"), HasSubstr("quorum 2: 2 0"));

  scratch.write("found.scenario", "mine");
  EXPECT_EQ(run_dmebench(command).status, 2);
  EXPECT_EQ(scratch.read("found.scenario"), "mine");
  EXPECT_EQ(run_dmebench(command + " --overwrite").status, 1);
  EXPECT_THAT(scratch.read("found.scenario"), HasSubstr("site 0 requests"));
}

TEST(CheckCommand, ASpentBudgetIsIncomplete) {
  for (const std::string budget : {"--time-budget 10ms", "--memory-budget 2"}) {
    const Finished run = run_dmebench("check -a lamport -n 8 " + budget);
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.out, HasSubstr("incomplete: out of"));
    EXPECT_THAT(run.out, testing::Not(HasSubstr("passed")));
  }
}

TEST(CheckCommand, RefusesBadOptionsBeforeItSearches) {
  for (const std::string options : {"-n 33", "-n 0", "--entries 0", "-a lamprot", "--requesters 3", "--tree oak",
                                    "--crashes some", "--time-budget soon", "--out no/such/folder/x"}) {
    const Finished run = run_dmebench("check " + options);
    EXPECT_EQ(run.status, 2) << options;
    EXPECT_EQ(run.out, "") << options;
  }
}

}  // namespace
}  // namespace dmebench::test
