#include "report/comparison.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "base/error.hpp"
#include "cli/families.hpp"
#include "tests/support/made_up_results.hpp"

namespace dmebench::test {
namespace {

using namespace report;

using testing::HasSubstr;

TEST(RankTest, AgreesWithScipy) {
  const RankTest exact = rank_test({10, 11, 12.5, 13, 14, 15.5, 19}, {13.5, 15, 16, 17, 18, 20, 21, 22});
  EXPECT_NEAR(exact.p_value, 0.0205128205, 1e-9);
  EXPECT_NEAR(exact.ratio.value, 1.3524171908, 1e-9);
  // The critical U for samples of 7 and 8 is 10, so these are the 11th ratios from each end.
  EXPECT_NEAR(exact.ratio.interval->low, 1.0526315789, 1e-9);
  EXPECT_NEAR(exact.ratio.interval->high, 1.6800000000, 1e-9);

  std::vector<double> before(40);
  std::vector<double> after(40);
  std::iota(before.begin(), before.end(), 1);
  std::iota(after.begin(), after.end(), 8.5);
  EXPECT_NEAR(rank_test(before, after).p_value, 0.0089880071, 1e-9);
  EXPECT_EQ(rank_test({5, 5, 5, 5, 5}, {5, 5, 5, 5, 5}).p_value, 1);
}

TEST(RankTest, IsCorrectedByHolmsSteps) {
  EXPECT_THAT(corrected({0.04, 0.01, 0.03, 0.9}), testing::Pointwise(testing::DoubleEq(), {0.09, 0.04, 0.09, 0.9}));
}

class Compare : public testing::Test {
 protected:
  std::vector<Change> changes(double threshold = 0.05) {
    sections = {summarise({&before, 1}, cli::all_schemas()), summarise({&after, 1}, cli::all_schemas())};
    return compare(sections[0], sections[1], threshold).sections.at(0).changes;
  }

  ResultSet before = empty_results();
  ResultSet after = empty_results();
  std::array<std::vector<Section>, 2> sections;
};

TEST_F(Compare, TellsFasterFromSlowerFromTooCloseFromFailed) {
  for (const auto& [name, throughput] : {std::pair{"faster", 1300}, {"same", 1000}, {"slower", 700}}) {
    add_point(before, mutex_point(name), 1000);
    add_point(after, mutex_point(name), throughput);
  }
  add_point(before, mutex_point("broken"), 1000);
  add_point(after, mutex_point("broken"), 1000).status = Status::unsafe;
  const std::vector<Change> all = changes();
  EXPECT_EQ(all.at(0).verdict, Direction::faster);
  EXPECT_EQ(all.at(1).verdict, Direction::cannot_tell);
  EXPECT_EQ(all.at(2).verdict, Direction::slower);
  EXPECT_EQ(all.at(3).verdict, Direction::failed);
  EXPECT_NEAR(all[2].test->ratio.value, 0.7, 1e-9);
  EXPECT_THAT(changes(0.5).at(2).reason, HasSubstr("--threshold"));
}

TEST_F(Compare, CannotTellFromTooFewRepetitions) {
  add_point(before, mutex_point("a"), 1000, {}, 3);
  add_point(after, mutex_point("a"), 100, {}, 3);
  EXPECT_FALSE(changes().at(0).regression());
  EXPECT_THAT(changes().at(0).reason, HasSubstr("too few repetitions: a comparison of this many rows takes 4"));
}

TEST_F(Compare, CannotTellIfTheMachineChangedEnoughToMatter) {
  for (const auto& [delay, sites] : {std::pair{0.0, 2}, {200.0, 4}}) {
    add_point(before, mutex_point("a", sites), 1000, {{"message_us", 0.2}, {"added_delay_us", delay}});
    add_point(after, mutex_point("a", sites), 500, {{"message_us", 0.4}, {"added_delay_us", delay}});
  }
  EXPECT_FALSE(changes().at(0).regression());
  EXPECT_THAT(changes().at(0).reason, HasSubstr("a bare message took 0.200 µs, and now 0.400 µs"));
  EXPECT_EQ(changes().at(1).verdict, Direction::slower);
}

TEST_F(Compare, CannotTellIfOtherProgramsTookTheCores) {
  for (const auto& [lateness, sites] : {std::pair{900.0, 2}, {9.0, 4}}) {
    add_point(before, mutex_point("a", sites), 1000, {{"lateness_us", 2}, {"added_delay_us", 1000}});
    add_point(after, mutex_point("a", sites), 500, {{"lateness_us", lateness}, {"added_delay_us", 1000}});
  }
  EXPECT_THAT(changes().at(0).reason, HasSubstr("900 µs late in one run"));
  EXPECT_EQ(changes().at(1).verdict, Direction::slower);
}

TEST_F(Compare, RefusesFilesWithNothingInCommon) {
  add_point(before, mutex_point("a"), 1000);
  add_point(after, mutex_point("b"), 1000);
  EXPECT_THROW(changes(), InputError);
}

TEST_F(Compare, SeldomRaisesAFalseAlarmOverManyNoisyRows) {
  std::mt19937 random(1);
  std::lognormal_distribution noise(7.0, 0.5);
  for (SiteId sites = 1; sites <= 50; ++sites) add_point(before, mutex_point("a", sites), 1);
  after = before;
  int alarms = 0;
  for (int pair = 0; pair < 40; ++pair) {
    for (ResultSet* side : {&before, &after}) {
      for (Record& record : side->records) record.measurement.figures["throughput_per_s"] = noise(random);
    }
    alarms += std::ranges::any_of(changes(0), &Change::regression) ? 1 : 0;
  }
  EXPECT_LE(alarms, 4) << "uncorrected, most pairs would raise one";
}

}  // namespace
}  // namespace dmebench::test
