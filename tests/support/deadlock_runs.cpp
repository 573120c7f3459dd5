#include "tests/support/deadlock_runs.hpp"

#include "engines/sim/simulation.hpp"
#include "families/deadlock/case_files.hpp"
#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/schedule_file.hpp"

namespace dmebench::test {

using namespace deadlock;
using namespace sim;

using namespace std::chrono_literals;

DeadlockPlan plan_for(Workload workload, SiteId sites, std::uint64_t seed) {
  const bool restarts = !workload.from_file();
  return {.deployment = std::make_shared<Deployment>(std::make_shared<Workload>(std::move(workload)), sites),
          .restarts = restarts,
          .network = {.latency = 10us, .jitter = seed % 2 == 0 ? 200us : 0us},
          .detect_every = 200us,
          .seed = seed};
}

DeadlockPlan built_in(const WorkloadShape& shape, SiteId sites, std::uint64_t seed) {
  return plan_for(make_workload(shape, sites), sites, seed);
}

Workload graph(const std::string& rows, WaitModel model) {
  return read_graph(input::Table("graph", "waiter,holder\n" + rows), model);
}

Workload schedule(const std::string& rows, WaitModel model) {
  return read_schedule("schedule", "process,action,resource\n" + rows, model);
}

Result run(DeadlockPlan plan, std::string_view method) {
  plan.method = find_deadlock_method(method);
  return {simulate(std::make_unique<DeadlockExperiment>(std::move(plan)))->measurement};
}

}  // namespace dmebench::test
