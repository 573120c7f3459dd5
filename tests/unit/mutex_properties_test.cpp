#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "families/mutex/catalogue.hpp"
#include "families/mutex/layout.hpp"
#include "tests/support/simulated.hpp"

namespace dmebench::test {
namespace {

using namespace mutex;

struct Audit {
  bool overlapped = false;
  bool all_served = true;
  /// The most entries that others made during one request.
  std::size_t most_passed = 0;
};

/// Reads the trace alone, so that it shares nothing with the product's own checks. The simulator writes it in order.
Audit audit(const TraceEvents& trace) {
  Audit result;
  std::map<SiteId, std::size_t> entries_before_request;
  std::size_t entries = 0;
  int inside = 0;
  for (const TraceEvent& event : trace) {
    if (event.kind == EventKind::request) entries_before_request[event.site] = entries;
    if (event.kind == EventKind::leave) --inside;
    if (event.kind != EventKind::enter) continue;
    result.overlapped = result.overlapped || ++inside > 1;
    result.most_passed = std::max(result.most_passed, entries++ - entries_before_request.at(event.site));
    entries_before_request.erase(event.site);
  }
  result.all_served = entries_before_request.empty();
  return result;
}

int pick(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

MutexPlan random_plan(const MutexInfo& algorithm) {
  const SiteId sites = pick(1, 12);
  MutexPlan plan = plan_for(algorithm, sites, static_cast<LoadKind>(pick(0, 2)), 20 * sites);
  if (plan.load.kind == LoadKind::low) plan.least_entries = 20;
  plan.load.rate = pick(20'000, 200'000);
  plan.network.jitter = kT * pick(0, 4);
  plan.hold = kT * pick(1, 3);
  plan.think = kT * pick(0, 2);
  plan.seed = pick(0, 1'000'000);
  plan.traced = true;
  std::erase_if(plan.requesters, [&](SiteId site) { return site != sites - 1 && pick(0, 4) == 0; });
  plan.setup.cohort_bound = pick(1, 4);
  for (SiteId site = 0; site < sites; ++site) plan.setup.groups.push_back(pick(0, 2));
  if (algorithm.needs_quorums && pick(0, 1) == 1) plan.setup.quorums = grid_quorums(sites);
  for (SiteId site = 1; algorithm.needs_tree && site < sites; ++site) plan.setup.toward_token[site] = pick(0, site - 1);
  return plan;
}

TEST(Properties, EveryAlgorithmIsSafeServesAllAndOvertakesBoundedly) {
  for (const MutexInfo* algorithm : select_mutexes("all,recovering")) {
    EXPECT_TRUE(rc::check(algorithm->name, [&] {
      const MutexPlan plan = random_plan(*algorithm);
      const Simulated run = simulate_plan(plan);
      RC_ASSERT(run.measurement.status == Status::ok);
      RC_ASSERT(run["entries"] >= static_cast<double>(plan.least_entries));
      const Audit found = audit(run.tally.trace);
      RC_ASSERT(!found.overlapped);
      RC_ASSERT(found.all_served);
      // A request may be passed while it is in flight, and then by a few rounds. The run is 20 rounds long.
      RC_ASSERT(found.most_passed <= 12 + (4 * static_cast<std::size_t>(plan.setup.sites)));
    })) << algorithm->name;
  }
}

TEST(Properties, TheAuditCatchesPlantedFaults) {
  const auto audit_of = [](const char* name) {
    MutexPlan plan = plan_for(name, 4, LoadKind::high, 20);
    plan.traced = true;
    plan.hold = 100 * kT;
    return audit(simulate_plan(plan).tally.trace);
  };
  EXPECT_TRUE(audit_of("no-tie-break").overlapped);
  EXPECT_FALSE(audit_of("dropped-reply").all_served);
}

}  // namespace
}  // namespace dmebench::test
