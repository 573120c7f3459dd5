#include <gmock/gmock.h>

#include "tests/support/in_folder.hpp"

namespace dmebench::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class ThirdFamily : public InFolder {
 protected:
  [[nodiscard]] Finished toy(const std::string& arguments) const {
    return shell(
        fmt::format("cd {} && {} {}", quoted(scratch.path("")), quoted(build_path("tests/dmebench_toy")), arguments));
  }
};

TEST_F(ThirdFamily, GetsItsTableCsvResultFileAndReport) {
  const Finished sweep = toy("relay --engine sim -n 4,8 --laps 3 --out relay.json");
  ASSERT_EQ(sweep.status, 0) << sweep.err;
  EXPECT_THAT(sweep.out,
              ContainsRegex("N = 8, ring. Best by lap time: every-other\n. every-other +40.*\n  every-site +80"));
  EXPECT_THAT(scratch.read("relay.json"), HasSubstr("relay/every-site/sites:4/track:ring"));

  ASSERT_EQ(toy("mutex --engine sim -n 2 -a lamport --load high --out mutex.json").status, 0);
  const std::vector<CsvRow> rows = toy("report relay.json mutex.json --format csv --out report.html").rows();
  ASSERT_EQ(rows.size(), 5);
  EXPECT_EQ(rows.front().at("load") + ' ' + rows.back().at("track") + ' ' + rows.back().at("lap_us"), "high ring 80");
  EXPECT_THAT(scratch.read("report.html"), testing::AllOf(HasSubstr("Relay races in full"), HasSubstr("Once round.")));
  EXPECT_THAT(scratch.read("report-plots/run2-lap-us-ring.csv"), HasSubstr("8,80,"));
  EXPECT_THAT(run("report relay.json").err, HasSubstr("the family 'relay', which this dmebench lacks"));
}

TEST_F(ThirdFamily, RunsOnRanks) {
  const std::vector<CsvRow> rows = toy("relay -n 4 --repetitions 2 --format csv").rows();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows.front().at("engine") + ' ' + rows.front().at("status"), "mpi ok");
}

TEST_F(InFolder, TraceRefusesWhatMutexRefuses) {
  for (const std::string command : {"mutex", "trace --out run.svg"}) {
    const Finished refused = run(command + " -a raymond -n 3 --engine sim --load low --fault pause-holder:1ms");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("nobody else asks while the holder is paused"));
  }
}

}  // namespace
}  // namespace dmebench::test
