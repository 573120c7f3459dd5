#include "cli/job.hpp"

#include <algorithm>

#include "dmebench/describe.hpp"
#include "engines/mpi/launcher.hpp"
#include "engines/mpi/mpi_engine.hpp"
#include "engines/sim/sim_engine.hpp"
#include "model/interrupt.hpp"
#include "model/text.hpp"

namespace dmebench {
namespace {

using Plan = std::function<Job(std::optional<int> ranks)>;

SiteId most_sites(const Job& job) {
  SiteId most = 0;
  for (const Point& point : job.points) most = std::max(most, point.key.sites);
  return most;
}

Exit run_as_rank(const Plan& plan) {
  const World world;
  Job job;
  std::string error;
  try {
    job = plan(world.size());
    if (most_sites(job) > world.size()) {
      throw InputError("--sites: {} sites need {} ranks, and this launch has {}", most_sites(job), most_sites(job),
                       world.size());
    }
    if (world.rank() == 0) job.check_output();
  } catch (const InputError& refusal) {
    error = refusal.what();
  }
  world.agree(error);
  const std::string settings = describe(job.settings) + std::to_string(job.points.size());
  const bool same = world.exchange(world.rank() == 0 ? settings : "").front() == settings;
  world.agree(same ? "" : "the options or input files differ from those of rank 0");

  Exit exit = Exit::fine;
  run_on_ranks(world, job.points, job.placement, [&](Engine& engine) { exit = job.direct(engine, job.points); });
  return exit;
}

}  // namespace

bool is_simulated(const OptionText& engine) {
  return parse_choice(engine.value_or("mpi"), "--engine", {"mpi", "sim"}) == 1;
}

Exit run_job(bool simulated, const Plan& plan) {
  const std::optional<Launch> launch = current_launch();
  if (launch || simulated) catch_interrupts(!launch || launch->rank == 0);
  if (launch && !simulated) return run_as_rank(plan);
  if (launch && launch->rank != 0) return Exit::fine;  // one process simulates every site

  const Job job = plan(std::nullopt);
  job.check_output();
  if (!simulated) return relaunch(most_sites(job));
  SimEngine engine(job.points);
  return job.direct(engine, job.points);
}

}  // namespace dmebench
