// Users' own files, from the command line.
#include <gmock/gmock.h>

#include "tests/support/in_folder.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

using InputFiles = InFolder;

const std::string kDetector = "deadlock --engine sim -a edge-chasing ";

std::string example() { return quoted(source_path("jobs/examples/postgres-waits.txt")); }

TEST_F(InputFiles, TheManualsGraphIsDiagnosedAsItSays) {
  const Finished manual = shell("sed -n '/^5 processes/,/^```/{/^```/!p}' " + quoted(source_path("docs/databases.md")));
  ASSERT_THAT(manual.out, HasSubstr("abort:"));
  EXPECT_THAT(run(kDetector + "--graph " + example()).out, StartsWith(manual.out));
}

TEST_F(InputFiles, StandardInputReachesEveryRankAndNotesComeOnce) {
  const std::string arguments = "deadlock -a edge-chasing -n 3 --repetitions 1 --format csv --graph - < " + example();
  for (const std::string& launcher : {std::string(), mpirun(3)}) {
    const Finished finished = run(arguments, launcher);
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(finished.rows().at(0).at("deadlocked"), "6428 6431 6440 6462 6455");
    EXPECT_THAT(finished.err, HasSubstr("standard input: 7 waits"));
    EXPECT_EQ(finished.err.find("7 waits"), finished.err.rfind("7 waits"));
  }
}

TEST_F(InputFiles, NamesWithSpacesStayApart) {
  scratch.write("g", "waiter,holder\nOrder 0,Invoice 0\nInvoice 0,Order 0\nOrder 1,Invoice 1\nInvoice 1,Order 1\n");
  EXPECT_THAT(run(kDetector + "--graph g").out, HasSubstr(" 2 (see CSV)"));
  EXPECT_THAT(run(kDetector + "--graph g --format csv").out, HasSubstr(R"(,"""Invoice 0"" ""Invoice 1""",)"));
}

TEST_F(InputFiles, NobodyBlockedIsNoError) {
  scratch.write("g", "waiter,holder\n");
  const Finished finished = run("deadlock --engine sim --format csv --graph g");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("nobody is blocked"));
  ASSERT_FALSE(finished.rows().empty());
  for (const CsvRow& row : finished.rows()) EXPECT_EQ(row.at("deadlocks"), "0");
}

TEST_F(InputFiles, OneWayTimesAreAddedWhole) {
  scratch.write("t", "One-way latency (ms)\nfrom/to,ash,birch\nash,0,40\nbirch,40,0\n");
  const Finished finished =
      run("mutex --engine sim -a ricart-agrawala --load low --requesters 0 -n 2 --format csv --one-way t");
  EXPECT_EQ(number(finished.rows().at(0), "response_us"), 80'010);
  EXPECT_THAT(finished.err, HasSubstr("2 places, with one-way times of 40 to 40 ms"));
}

TEST_F(InputFiles, SitesFromOneAreRenumberedWithANote) {
  scratch.write("q.txt", "1: 1 2\n2: 2 3\n3: 3 1\n");
  const Finished finished = run("mutex --engine sim -a maekawa --load low --format csv --quorums q.txt");
  EXPECT_EQ(finished.rows().at(0).at("sites"), "3");
  EXPECT_EQ(finished.rows().at(0).at("messages_per_cs"), "3");
  EXPECT_THAT(finished.err, HasSubstr("sites 1 to 3 are renumbered 0 to 2"));
}

}  // namespace
}  // namespace dmebench::test
