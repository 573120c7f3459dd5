#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class InFolder : public testing::Test {
 protected:
  [[nodiscard]] Finished run(const std::string& arguments, const std::string& environment = "") const {
    return shell(fmt::format("cd {} && {} {} {}", quoted(scratch.path("")), environment, quoted(build_path("dmebench")),
                             arguments));
  }
  [[nodiscard]] bool exists(std::string_view name) const { return std::filesystem::exists(scratch.path(name)); }

  Scratch scratch;
  std::string version_one = quoted(source_path("tests/data/format-1.json"));
};

using Report = InFolder;
using SweepFile = InFolder;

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

TEST_F(SweepFile, GivesWhatTheCommandLineWouldAndYieldsToIt) {
  std::filesystem::create_directory(scratch.path("sweeps"));
  scratch.write("sweeps/rtt.csv", "place,a,b\na,0,2\nb,2,0\n");
  scratch.write(
      "sweeps/s.toml",
      "\ufeffEngine = 'sim'\r\nhold = '1us'\r\nformat = 'csv'\r\nin_message_times = true\r\n[mutex]\r\nhold = '20 "
      "µs'\r\n"
      "algorithms = ['raymond', 'lamport']\r\nsites = [2, 4]\r\ntree = 'star'\r\nrtt = 'rtt.csv'\r\nseed = 5\r\n");
  const Finished from_file = run("mutex --config sweeps/s.toml --seed 7");
  EXPECT_EQ(from_file.rows().size(), 8) << from_file.err;
  EXPECT_EQ(from_file.out,
            run("mutex --engine sim --hold 20us --format csv --in-message-times -a raymond,lamport -n 2,4 "
                "--tree star --rtt sweeps/rtt.csv --seed 7")
                .out);
}

TEST_F(SweepFile, NamesTheLineOfAMistake) {
  for (const auto& [text, message] : {std::pair{"\nlatancy = '1ms'", "s.toml:2: .*did you mean 'latency'"},
                                      {"[mutx]\nhold = '1us'", "s.toml:1: .*did you mean 'mutex'"},
                                      {"\n\nhold = 20us", "s.toml:3: .*in quotes"},
                                      {"resume = 'yes'", "s.toml:1: --resume takes true or false"},
                                      {"seed = 1\nSeed = 2", "set twice"},
                                      {"", "is empty"},
                                      {"sites = [[2]]", "s.toml:1: .*takes text"}}) {
    scratch.write("s.toml", text);
    const Finished refused = run("mutex --engine sim --config s.toml");
    EXPECT_EQ(refused.status, 2) << text;
    EXPECT_THAT(refused.err, ContainsRegex(message));
  }
}

TEST_F(SweepFile, EveryShippedOneRuns) {
  for (const auto& file : std::filesystem::directory_iterator(source_path("jobs/sweeps"))) {
    if (file.path().extension() != ".toml") continue;
    const Finished sweep = run("mutex --engine sim -a raymond -n 4 --repetitions 1 --config " + quoted(file.path()));
    EXPECT_EQ(sweep.status, 0) << file.path() << sweep.err;
  }
}

}  // namespace
}  // namespace dmebench::test
