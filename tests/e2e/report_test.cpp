#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/in_folder.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public InFolder {
 protected:
  std::string version_one = quoted(source_path("tests/data/format-1.json"));
};

// Never make this file again: it stands for those that users have kept.
TEST_F(Report, ReadsFormatVersionOne) {
  const std::vector<CsvRow> rows = run("report --format csv " + version_one).rows();
  const auto find = [&](const std::string& algorithm, const std::string& sites, const std::string& load) {
    const auto found = std::ranges::find_if(rows, [&](const CsvRow& row) {
      return row.at("algorithm") == algorithm && row.at("sites") == sites && row.at("load") == load;
    });
    return found == rows.end() ? CsvRow{} : *found;
  };
  CsvRow row = find("ricart-agrawala", "3", "high");
  EXPECT_EQ(row["engine"], "mpi");
  EXPECT_EQ(row["messages_per_cs"], "4");
  EXPECT_EQ(row["repetitions"], "6") << "three from each of two launches";
  EXPECT_THAT(row["options"], HasSubstr("latency 200us"));
  EXPECT_EQ(find("maekawa-basic", "4", "high")["status"], "stalled");
  EXPECT_EQ(find("edge-chasing", "3", "")["victims"], "T3");
  EXPECT_GT(number(find("token-ring-ft", "3", "high"), "recovery_us"), 0);
}

TEST_F(Report, PrintsJsonThatGivesTheSameTablesAgain) {
  scratch.write("merged.json", run("report --format json " + version_one).out);
  const Finished again = run("report merged.json");
  EXPECT_THAT(again.out, HasSubstr("ricart-agrawala"));
  EXPECT_EQ(again.out, run("report " + version_one).out);
}

TEST_F(Report, GivesTablesAndAdviceWithoutGnuplot) {
  const Finished report = run("report --out page.html " + version_one, "PATH=/nowhere");
  EXPECT_EQ(report.status, 0);
  EXPECT_THAT(report.err, HasSubstr("install gnuplot"));
  EXPECT_THAT(scratch.read("page.html"),
              testing::AllOf(HasSubstr("install gnuplot"), HasSubstr("<table>"), Not(HasSubstr("<svg"))));
}

TEST_F(Report, ReplacesAPageAndItsOwnPlotsOnlyOnRequest) {
  std::filesystem::create_directory(scratch.path("page-plots"));
  for (const char* name : {"page.html", "page-plots/notes.svg", "page-plots/run9-old.gp", "page-plots/run9-old.svg"}) {
    scratch.write(name, "old");
  }
  EXPECT_EQ(run("report --out page.html " + version_one).status, 2);
  EXPECT_EQ(scratch.read("page.html"), "old");
  EXPECT_EQ(run("report --out page.html --overwrite " + version_one).status, 0);
  EXPECT_THAT(scratch.read("page.html"), HasSubstr("The best algorithm"));
  EXPECT_TRUE(exists("page-plots/notes.svg"));
  EXPECT_FALSE(exists("page-plots/run9-old.svg"));
}

TEST_F(Report, CompareExitsOneOnAPlantedSlowdown) {
  const std::string sweep = "mutex --engine sim -a lamport,raymond -n 4 --repetitions 9 --jitter 20us ";
  ASSERT_EQ(run(sweep + "--latency 200us --out old.json").status, 0);
  ASSERT_EQ(run(sweep + "--latency 200us --out same.json --seed 2").status, 0);
  ASSERT_EQ(run(sweep + "--latency 260us --out slow.json").status, 0);
  EXPECT_EQ(run("compare old.json same.json").status, 0);
  const Finished slower = run("compare old.json slow.json");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, testing::AllOf(HasSubstr("In all: 4 slower."), HasSubstr("--latency 200us against 260us")));
  const Finished faster = run("compare slow.json old.json --format csv");
  EXPECT_EQ(faster.status, 0);
  EXPECT_EQ(faster.rows().at(0).at("verdict"), "faster");
}

}  // namespace
}  // namespace dmebench::test
