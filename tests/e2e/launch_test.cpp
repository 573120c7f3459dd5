// Launches that fail, and what a launch makes of its machine.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

Finished run_with(const std::string& variables, const std::string& arguments = "mutex -a raymond -n 2") {
  return shell(variables + ' ' + quoted(build_path("dmebench")) + ' ' + arguments);
}

std::string stand_in_launcher(const Scratch& scratch, const std::string& script) {
  const std::string path = scratch.write("launcher", "#!/bin/sh\n" + script + '\n');
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return "DMEBENCH_MPIEXEC=" + quoted(path);
}

TEST(Launch, AWrongComponentShowsMpisOwnMessage) {
  const Finished run = run_with("OMPI_MCA_pml=nonesuch MPIR_CVAR_CH4_NETMOD=nonesuch");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, testing::ContainsRegex("nonesuch.*dmebench: the launch failed.*check.*OMPI_MCA_pml=nonesuch"));
}

TEST(Launch, OnlyTheFirstRankCanFailAProperty) {
  const Scratch scratch;
  for (const std::string status : {"0", "1", "2"}) {
    const Finished run = run_with(stand_in_launcher(scratch, "echo no slots >&2; exit " + status));
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.err, testing::ContainsRegex("^no slots\n.*another MPI.*the launch failed.*status " + status));
  }
  const Finished unsafe = run_broken("mutex -a two-tokens -n 2 --load high --latency 1ms");
  EXPECT_EQ(unsafe.status, 1);
  EXPECT_THAT(unsafe.err, testing::Not(testing::ContainsRegex("exit status|non-zero|launch failed")));
}

TEST(Launch, AMissingLauncherIsNamed) {
  const Finished run = run_with("DMEBENCH_MPIEXEC=/no/such/mpiexec");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("cannot run /no/such/mpiexec: No such file"));
}

TEST(Launch, AnotherMpisLauncherIsRefused) {
  const Scratch scratch;
  for (const auto& [script, words] : {std::pair{R"(shift 2; PMI_RANK=0 PMI_SIZE=2 "$@")", "2 separate one-rank jobs"},
                                      {R"(shift 2; "$@")", "without MPI's settings"}}) {
    const Finished run = run_with(stand_in_launcher(scratch, script));
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(words));
  }
}

TEST(Launch, TheSweepGoesUpToTheCoresOnlyOnMpi) {
  const std::string machine = "HWLOC_SYNTHETIC='pack:2 core:12 pu:2'";
  const std::string list = "mutex -a raymond --load high --benchmark_list_tests";
  EXPECT_THAT(run_with(machine, list).out, testing::EndsWith("sites:16/load:high\nmutex/raymond/sites:24/load:high\n"));
  EXPECT_THAT(run_with(machine, list + " --engine sim").out, testing::EndsWith("sites:16/load:high\n"));
}

TEST(Launch, TwoThreadsOfOneCoreAreOversubscribedAndRecorded) {
  const Scratch scratch;
  const Finished run = run_with("HWLOC_SYNTHETIC='pack:1 core:1 pu:1024'",
                                "mutex -a raymond -n 1,2 --load high --entries 20 --repetitions 1 --format csv --out " +
                                    quoted(scratch.path("run.json")));
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.rows().at(0).at("oversubscribed"), "0");
  EXPECT_EQ(run.rows().at(1).at("oversubscribed"), "1");
  const nlohmann::json context = nlohmann::json::parse(scratch.read("run.json"))["context"];
  EXPECT_EQ(context["cores"], 1);
  EXPECT_EQ(context["cpus"].size(), 2);
  EXPECT_THAT(context["binding"].get<std::string>(), HasSubstr("of 1 core"));
  EXPECT_THAT(context["transport"].get<std::string>(), testing::ContainsRegex("^ob1 over (vader|sm)|^ch4:"));
}

}  // namespace
}  // namespace dmebench::test
