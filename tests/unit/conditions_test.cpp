// What tables and comparisons make of the machine that results came from.
#include <gmock/gmock.h>

#include "families/mutex/family.hpp"
#include "report/captions.hpp"
#include "report/comparison.hpp"
#include "tests/support/made_up_results.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

ResultSet launch(double throughput, const Figures& figures = {}) {
  ResultSet results = empty_results();
  results.provenance.transport = "ucx";
  Figures all = figures;
  all.insert({{"hosts", 1}, {"numa_nodes", 1}, {"disturbed", 0}});
  add_point(results, mutex_point("raymond"), throughput, all);
  return results;
}

std::vector<report::Section> sections(std::span<const ResultSet> results) {
  return report::summarise(results, {&mutex::schema()});
}

/// Empty if there is a verdict.
std::string doubt(const ResultSet& before, const ResultSet& after) {
  return report::compare(sections({&before, 1}), sections({&after, 1}), 0.05).sections.at(0).changes.at(0).reason;
}

TEST(Conditions, UnlikeRunsAreKeptApart) {
  const ResultSet usual = launch(1000);
  EXPECT_EQ(doubt(usual, launch(500)), "");
  EXPECT_EQ(sections(std::vector{usual, launch(500)}).size(), 1);

  std::map<std::string, ResultSet> unlike{
      {"transport", launch(500)}, {"quota", launch(500)}, {"numa_nodes", launch(500, {{"numa_nodes", 2}})}};
  unlike["transport"].provenance.transport = "ob1 over tcp";
  unlike["quota"].provenance.cpu_quota = 4;
  unlike["numa_nodes"].provenance.binding = "4 threads of 4 cores in 2 NUMA nodes";
  for (const auto& [what, other] : unlike) {
    EXPECT_THAT(doubt(usual, other), HasSubstr(what));
    EXPECT_EQ(sections(std::vector{usual, other}).size(), 2) << what;
  }
}

TEST(Conditions, ADisturbedRowIsMarkedAndGetsNoVerdict) {
  ResultSet busy = launch(500, {{"competing_load", 0.5}});
  busy.records[0].measurement.figures["disturbed"] = 1;
  EXPECT_EQ(doubt(launch(1000), busy), "") << "one repetition in nine cannot make a row slower";
  for (const int repetition : {1, 2}) busy.records[repetition].measurement.figures["disturbed"] = 1;
  EXPECT_THAT(doubt(launch(1000), busy), testing::ContainsRegex("competing load.*the new run"));
  EXPECT_THAT(doubt(busy, launch(1000)), HasSubstr("the old run"));
  EXPECT_THAT(report::section_notes(sections({&busy, 1}).at(0)),
              testing::Contains(HasSubstr("up to 50% of a core in raymond (N = 4, high)")));
}

TEST(Conditions, ADelayIsJudgedByItsOwnBound) {
  const auto lost = [](const Figures& figures) {
    const ResultSet results = launch(1000, figures);
    return sections({&results, 1}).at(0).rows().at(0)->lost_in_clock_error("sync_delay_us");
  };
  EXPECT_TRUE(lost({{"sync_delay_us", 3}, {"clock_error_us", 20}}));
  EXPECT_FALSE(lost({{"sync_delay_us", 3}, {"clock_error_us", 20}, {"sync_delay_clock_error_us", 0.1}}));
  EXPECT_TRUE(lost({{"sync_delay_us", -3}, {"clock_error_us", 20}, {"sync_delay_clock_error_us", 5}}));
}

}  // namespace
}  // namespace dmebench::test
