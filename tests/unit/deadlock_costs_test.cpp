#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/deadlock_runs.hpp"

namespace dmebench::test {
namespace {

using namespace deadlock;

using namespace std::chrono_literals;

auto between(double least, double most) { return ::testing::AllOf(::testing::Ge(least), ::testing::Le(most)); }

TEST(DeadlockCosts, RingsMeetTheKnownBounds) {
  for (const SiteId sites : {2, 3, 4, 6, 9, 16}) {
    SCOPED_TRACE(sites);
    const double n = sites;
    DeadlockPlan ring = built_in({.kind = WorkloadKind::ring}, sites);
    ring.detect_every = 1s;  // so that the run ends within the period in which the cycle is found
    // At most n rounds over n edges. The first edge of each starts at its holder's site, and is free.
    EXPECT_THAT(run(ring, "edge-chasing")["control_messages.Probe"], between(n * (n - 1), n * n));
    EXPECT_EQ(run(ring, "edge-chasing")["control_messages.Confirm"], n);
    EXPECT_EQ(run(ring, "ho-ramamoorthy-one-phase")["control_messages"], (2 * (n - 1)) + 1);  // and the notice
    EXPECT_EQ(run(ring, "ho-ramamoorthy-two-phase")["control_messages"], (4 * (n - 1)) + 1);
    EXPECT_EQ(run(ring, "ho-ramamoorthy-hierarchical")["control_messages"], (2 * (n - 1)) + 1);
    // Each edge comes and goes, and the restarted victim may wait once more.
    EXPECT_THAT(run(ring, "central-graph")["control_messages.Report"], between(2 * (n - 1), 2 * n));
    EXPECT_LE(run(ring, "menasce-muntz")["control_messages.Update"], n * std::ceil(std::log2(n)));
    EXPECT_EQ(run(ring, "path-pushing")["control_messages.Push"], n - 1);
    // Beyond the transmits, each member reads its holder's label before and after that one blocks.
    EXPECT_LE(run(ring, "mitchell-merritt")["control_messages.Transmit"], (n * (n - 1) / 2) + (2 * n));

    std::string rows = fmt::format("p0,p1\np1,p{}\n", sites - 1 == 1 ? 0 : sites - 1);
    for (SiteId process = 2; process < sites; ++process)
      rows += fmt::format("p{},p{}\n", process, process == 2 ? 0 : process - 1);
    EXPECT_THAT(run(plan_for(graph(rows), sites), "path-pushing")["control_messages.Push"],
                between(n - 1, n * (n - 1) / 2));

    const DeadlockPlan any = built_in({.kind = WorkloadKind::ring, .model = WaitModel::any}, sites);
    const Result diffusion = run(any, "diffusion");
    EXPECT_EQ(diffusion["control_messages.Reply"], n * n);
    EXPECT_LE(diffusion["control_messages"], (n + 1) * 2 * n);  // the victim initiates again
    EXPECT_LE(run(any, "bracha-toueg")["control_messages"], (n + 1) * 4 * n);
  }
}

TEST(DeadlockCosts, DetectionIsTimedFromTheClosingOfTheCycle) {
  const DeadlockPlan ring = built_in({.kind = WorkloadKind::ring}, 5);
  EXPECT_DOUBLE_EQ(run(ring, "central-graph")["detection_us"], 20);  // a report and a notice
  EXPECT_DOUBLE_EQ(run(ring, "edge-chasing")["detection_us"], 90);   // four hops of a probe, five to confirm
}

}  // namespace
}  // namespace dmebench::test
