#include "cli/job.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "dmebench/describe.hpp"
#include "engines/mpi/launcher.hpp"
#include "engines/mpi/mpi_engine.hpp"
#include "engines/mpi/rank_workers.hpp"
#include "engines/sim/simulation.hpp"
#include "input/standard_input.hpp"
#include "os/interrupt.hpp"

namespace dmebench::cli {
namespace {

using Plan = std::function<Job(std::optional<int> ranks)>;

SiteId most_sites(const Job& job) {
  SiteId most = 0;
  for (const Point& point : job.points) most = std::max(most, point.key.sites);
  return most;
}

/// A launcher gives standard input to the first rank alone, which passes it on. That is a collective call, so every
/// rank makes it once: when a file named "-" is read, or else when this ends.
class SharedInput : Pinned {
 public:
  explicit SharedInput(const mpi::World& world) : world_(&world) {
    input::standard_input().read = [this] {
      return share(world_->rank() == 0 ? input::read_own_standard_input() : "");
    };
  }
  ~SharedInput() {
    input::standard_input().read = input::read_own_standard_input;
    if (!shared_) share("");
  }

 private:
  std::string share(const std::string& own) {
    shared_ = true;
    return world_->exchange(own).front();
  }

  const mpi::World* world_;
  bool shared_ = false;
};

/// `world` is null unless the ranks of a launch share the points, in which case each is one worker.
Exit simulate_job(const Job& job, const mpi::World* world) {
  sim::SimEngine engine(job.points);
  const Task task = [&](Assignment assignment) {
    return job.simulate(engine, assignment, job.points[assignment.point]);
  };
  if (world != nullptr && world->rank() != 0) {
    mpi::serve_tasks(task);
    return Exit::fine;
  }
  Workers workers = thread_workers(world != nullptr ? 1 : engine.room(), task);
  if (world != nullptr) std::ranges::move(mpi::rank_workers(*world), std::back_inserter(workers));
  return job.direct(engine, job.points, workers);
}

Exit run_as_rank(bool simulated, const Plan& plan) {
  const mpi::World world;
  Job job;
  std::string error;
  try {
    const SharedInput shared_input(world);
    job = plan(simulated ? std::nullopt : std::optional(world.size()));
    if (simulated) std::ignore = sim::SimEngine(job.points);  // any rank may be short of memory
    if (!simulated && most_sites(job) > world.size()) {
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

  if (simulated) return simulate_job(job, &world);
  Exit exit = Exit::fine;
  Workers none;
  mpi::run_on_ranks(world, job.points, job.placement,
                    [&](Engine& engine) { exit = job.direct(engine, job.points, none); });
  return exit;
}

}  // namespace

bool is_simulated(const OptionText& engine) {
  return parse_choice(engine.value_or("mpi"), "--engine", {"mpi", "sim"}) == 1;
}

Exit run_job(bool simulated, const Plan& plan) {
  const std::optional<mpi::Launch> launch = mpi::current_launch();
  if (launch || simulated) os::catch_interrupts(!launch || launch->rank == 0);
  if (launch && (!simulated || (launch->connected && launch->size > 1))) return run_as_rank(simulated, plan);
  if (launch && launch->rank != 0) return Exit::fine;  // tasks that cannot reach each other leave it to the first

  const Job job = plan(std::nullopt);
  job.check_output();
  if (!simulated) return mpi::relaunch(most_sites(job), input::standard_input().bytes.value_or(""));
  return simulate_job(job, nullptr);
}

}  // namespace dmebench::cli
