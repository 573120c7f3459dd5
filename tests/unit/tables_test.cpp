#include "report/tables.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "cli/families.hpp"
#include "report/answer.hpp"
#include "report/escape.hpp"
#include "report/plots.hpp"
#include "tests/support/made_up_results.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using namespace report;

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Tables : public testing::Test {
 protected:
  [[nodiscard]] std::string text(TableOptions options = {}) const {
    return format_results(sets, cli::all_schemas(), options);
  }
  [[nodiscard]] std::vector<CsvRow> csv() const { return Finished{.out = text({Format::csv})}.rows(); }

  std::vector<ResultSet> sets{3, empty_results()};
  ResultSet& results = sets[0];
};

TEST_F(Tables, GiveMediansWithIntervalsFromSixRepetitions) {
  add_point(results, mutex_point("nine"), 1000);
  add_point(results, mutex_point("six"), 200, {}, 6);
  add_point(results, mutex_point("five"), 100, {}, 5);
  const auto figures = [&](int index) {
    CsvRow row = csv().at(index);
    return row["throughput_per_s_low"] + ' ' + row["throughput_per_s"] + ' ' + row["throughput_per_s_high"];
  };
  EXPECT_EQ(figures(0), "970 1000 1030");
  EXPECT_EQ(figures(1), "195 200 205");
  EXPECT_EQ(figures(2), " 100 ");
  EXPECT_THAT(text(), HasSubstr("1000 ±3%"));
  EXPECT_THAT(text(), HasSubstr("Best by throughput: nine (unconfirmed)"));
}

TEST_F(Tables, CallATieATieAndNeverLetAFlawedOrFailedRowWin) {
  add_point(results, mutex_point("slow"), 900);
  add_point(results, mutex_point("second"), 980);
  add_point(results, mutex_point("first"), 1000);
  add_point(results, mutex_point("cheat"), 5000).texts["flaw"] = "it can deadlock";
  Measurement& failed = add_point(results, mutex_point("racy"), 9000, {}, 3);
  failed.status = Status::unsafe;
  failed.detail = "two sites took entry 7";
  EXPECT_THAT(text(),
              ContainsRegex("a tie of first and second\n= first[^\n]*\n= second[^\n]*\n  slow[^\n]*\n  cheat .flawed"));
  EXPECT_THAT(text(), HasSubstr("racy, N = 4, high load: unsafe in 1 of 3: two sites took entry 7"));
  EXPECT_EQ(csv().back().at("throughput_per_s"), "9045") << "the median of the two that were ok";
}

TEST_F(Tables, TellOfAPhantomThatTheMedianHides) {
  Measurement& first = add_point(results, {"deadlock", "hasty", 4, "ring"}, 1000, {{"phantom", 0}});
  EXPECT_THAT(text(), Not(HasSubstr("phantoms in")));
  first.figures["phantom"] = 3;
  EXPECT_THAT(text(), HasSubstr("hasty, N = 4, ring: phantoms in 1 of 9"));
}

TEST_F(Tables, SayWhenMessagesRanLate) {
  add_point(results, mutex_point("prompt"), 1000, {{"lateness_us", 20}, {"added_delay_us", 1000}});
  EXPECT_THAT(text(), Not(HasSubstr("Late")));
  add_point(results, mutex_point("held", 8), 1000, {{"lateness_us", 900}, {"added_delay_us", 1000}});
  EXPECT_THAT(text(), HasSubstr("Late: in 1 row at N = 8, busy cores held messages 900 µs"));
}

TEST_F(Tables, FlagAWinnerThatReenters) {
  add_point(results, mutex_point("greedy"), 9000, {{"handoff_share", 0.1}});
  add_point(results, mutex_point("fair"), 1000, {{"handoff_share", 1}});
  EXPECT_THAT(text(), HasSubstr("Best by throughput: greedy †; next without †, fair"));
  EXPECT_EQ(csv().at(0).at("standing"), "best by re-entering");
}

TEST_F(Tables, HideADelayBelowTheClocksErrorAndSayWhenRanksOutnumberCores) {
  add_point(results, mutex_point("a"), 9,
            {{"sync_delay_us", 3}, {"clock_error_us", 20}, {"hold_us", 7}, {"oversubscribed", 1}});
  add_point(results, mutex_point("b"), 1,
            {{"sync_delay_us", 90}, {"clock_error_us", 20}, {"hold_us", 10}, {"oversubscribed", 1}});
  EXPECT_THAT(text(), ContainsRegex("a +- +- +<20 "));
  EXPECT_THAT(text(), HasSubstr("ranks outnumber cores at N = 4"));
  EXPECT_EQ(csv().at(0).at("sync_delay_us") + csv().at(0).at("handoff_throughput_per_s"), "");
  EXPECT_EQ(csv().at(1).at("handoff_throughput_per_s"), "10000");
}

TEST_F(Tables, ShowDelaysInMessageTimes) {
  add_point(results, mutex_point("a"), 9, {{"sync_delay_us", 202}, {"message_us", 1}, {"added_delay_us", 100}});
  EXPECT_THAT(text({.in_message_times = true}), ContainsRegex("a +- +- +2 "));
}

TEST_F(Tables, MergeOnlyLikeRepetitionsAndCountACopyOnce) {
  add_point(results, mutex_point("a"), 1000, {{"hosts", 1}});
  sets[1] = results;
  add_point(sets[2], mutex_point("a"), 2000, {{"hosts", 1}});
  EXPECT_EQ(csv().at(0).at("repetitions"), "18");

  const ResultSet alike = sets[2];
  const auto rows_after = [&](const std::function<void(ResultSet&)>& change) {
    change(sets[2] = alike);
    return csv().size();
  };
  EXPECT_EQ(rows_after([](ResultSet& other) { other.settings["hold"] = "1ms"; }), 2);
  EXPECT_EQ(rows_after([](ResultSet& other) { other.provenance.commit = "def"; }), 2);
  EXPECT_EQ(rows_after([](ResultSet& other) { other.provenance.processor = "another"; }), 2);
  EXPECT_EQ(rows_after([](ResultSet& other) {
              other.provenance.hosts = {"a", "b"};
              for (Record& record : other.records) record.measurement.figures["hosts"] = 2;
            }),
            2);
}

TEST_F(Tables, FitAHundredColumnsWithLongNamesAndLargeFigures) {
  Figures figures;
  for (const char* name : {"messages_per_cs", "expected_messages_per_cs", "sync_delay_us", "response_us", "sojourn_us",
                           "offered_per_s", "deadlocks", "aborts", "commits", "detection_us", "hold_us"}) {
    figures[name] = 123456;
  }
  add_point(results, mutex_point("carvalho-roucairol"), 1e7, figures).status = Status::stalled;
  add_point(results, {"deadlock", "ho-ramamoorthy-hierarchical", 4, "ring"}, 1e7, figures).status = Status::missed;
  for (const std::string& line : split(text(), "\n")) {
    EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }), 100) << line;
  }
}

TEST_F(Tables, SetAlgorithmAgainstFaultAndPlotThroughputOverTime) {
  results.settings["fault"] = "crash-holder";
  sets[1].settings["fault"] = "crash-idle";
  add_point(results, mutex_point("plain"), 1, {}, 1).status = Status::stalled;
  add_point(results, mutex_point("tough"), 1, {{"recovery_us", 25000}, {"fault_at_us", 2000}}, 1).texts["timeline"] =
      "1000 5 5 0 4";
  add_point(sets[1], mutex_point("plain"), 1, {{"recovery_us", 12}}, 1);
  EXPECT_THAT(
      text(),
      ContainsRegex("algorithm +crash-holder +crash-idle\n[^\n]*\n[^\n]*\nplain +stalled +12 µs\ntough +25 ms\n"));
  const std::vector<PlotPoint> line = plots_of(summarise(sets, cli::all_schemas()).front()).at(0).series.at("tough");
  ASSERT_EQ(line.size(), 4);
  EXPECT_EQ(line[3].x, 1.5);
  EXPECT_EQ(line[3].y.value, 4000);
}

TEST_F(Tables, SayWhereTheWinnerChangesButNotAtATie) {
  for (const auto& [sites, throughput] : {std::pair{2, 2000}, {4, 1000}, {8, 500}, {16, 250}}) {
    add_point(results, mutex_point("small", sites), throughput);
    add_point(results, mutex_point("large", sites), 1000);
  }
  EXPECT_THAT(
      winner_changes(summarise(sets, cli::all_schemas()).front()),
      testing::ElementsAre("With high load, by throughput: small (best or tied) from N = 2 to N = 4; then large "
                           "from N = 8 to N = 16."));
}

TEST(Names, StayText) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text("\t@a,\"b\""), "\"' @a,\"\"b\"\"\"");
  EXPECT_EQ(escape_html("<a b='c'>&"), "&lt;a b=&#39;c&#39;&gt;&amp;");
  EXPECT_EQ(escape_markdown("a|<b>[c]"), "a\\|&lt;b&gt;\\[c\\]");
  EXPECT_EQ(gnuplot_string("it's\nhere"), "'it''s here'");
  EXPECT_THAT(printable("\x1b[2J"), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace dmebench::test
