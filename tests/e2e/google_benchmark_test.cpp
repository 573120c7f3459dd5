#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

TEST(GoogleBenchmark, ListsAndFiltersTheNamesThatResultsHave) {
  const auto listed = [](const std::string& filter) {
    return run_dmebench("mutex -a lamport -n 3 --benchmark_list_tests=true --benchmark_filter=" + quoted(filter)).out;
  };
  const std::string high = "mutex/lamport/sites:3/load:high\n";
  EXPECT_EQ(listed("all"), "mutex/lamport/sites:3/load:low\n" + high);
  for (const char* filter : {"load:high$", "load:high/", "-low$"}) EXPECT_EQ(listed(filter), high) << filter;
}

TEST(GoogleBenchmark, PrintsEachRepetitionWithItsFiguresAsCounters) {
  const std::string sweep = "mutex --engine sim -a lamport,raymond -n 3 --entries 200 --repetitions 2 ";
  const auto theirs = nlohmann::json::parse(run_dmebench(sweep + "--benchmark_format=json").out)["benchmarks"];
  const auto ours = nlohmann::json::parse(run_dmebench(sweep + "--format json").out)["benchmarks"];
  ASSERT_EQ(theirs.size(), 8);
  for (std::size_t run = 0; run < theirs.size(); ++run) {
    for (const char* key : {"name", "repetition_index", "iterations", "messages_per_cs"}) {
      EXPECT_EQ(theirs[run][key], ours[run][key]) << key;
    }
    EXPECT_NEAR(theirs[run]["real_time"], ours[run]["real_time"], 1e-6);
  }
  EXPECT_THAT(run_dmebench(sweep + "--benchmark_format=console").out, testing::HasSubstr("messages_per_cs=6"));
  EXPECT_EQ(run_dmebench(sweep + "--benchmark_format=csv").rows().at(0).at("messages_per_cs"), "6");
}

}  // namespace
}  // namespace dmebench::test
