#include "tests/support/simulated.hpp"

#include <numeric>

#include "engines/sim/simulation.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/mutex_experiment.hpp"
#include "families/mutex/planting.hpp"
#include "families/mutex/setup_options.hpp"

namespace dmebench::test {

using namespace faults;
using namespace mutex;
using namespace sim;

MutexPlan plan_for(const MutexInfo& algorithm, SiteId sites, LoadKind load, std::uint64_t entries) {
  MutexPlan plan{.algorithm = &algorithm,
                 .setup = SetupOptions().make_setup(algorithm, sites),
                 .network = {.latency = kT},
                 .load = {load},
                 .hold = kT,
                 .requesters = std::vector<SiteId>(sites),
                 .least_entries = entries};
  std::iota(plan.requesters.begin(), plan.requesters.end(), 0);
  plan.faults.suspect_after = default_suspect_after(plan);
  return plan;
}

MutexPlan plan_for(std::string_view algorithm, SiteId sites, LoadKind load, std::uint64_t entries) {
  return plan_for(find_mutex(algorithm), sites, load, entries);
}

Simulated simulate_plan(MutexPlan plan) {
  const Outcome outcome = simulate(std::make_unique<MutexExperiment>(std::move(plan))).value();
  return {outcome.measurement, static_cast<const MutexExperiment&>(*outcome.experiment).tally()};
}

}  // namespace dmebench::test
