#include <algorithm>

#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/family.hpp"
#include "families/deadlock/options.hpp"

namespace dmebench::deadlock {
namespace {

/// A process's locks come one after another, each a round trip, and waits and restarts take several times that.
std::chrono::duration<double> delay_per_repetition(const DeadlockPlan& plan) {
  constexpr double kDelaysForEachLock = 8;
  return plan.network.mean_delay() *
         (kDelaysForEachLock * plan.workload().locks / std::max(1U, plan.workload().processes));
}

Point make_point(const DeadlockPlan& plan, const std::string& workload, const std::shared_ptr<SweepContext>& context) {
  return {schema().key(plan.method->name, plan.sites(), workload), [plan, context](const Trial& trial) {
            DeadlockPlan seeded = plan;
            seeded.seed = context->seed_of(trial.repetition);
            return std::make_unique<DeadlockExperiment>(std::move(seeded));
          }};
}

class DeadlockSweeping final : public Sweeping {
 public:
  std::vector<Option> options() override {
    return workload_.options() + std::vector{hold_option(hold_), workload_.fault_option()};
  }

  [[nodiscard]] Sweep run(const SweepContext& context) const override {
    if (context.min_time) throw InputError("--benchmark_min_time: a deadlock run is a set number of --transactions");
    const SiteId most = std::ranges::max(context.sites);
    const DeadlockChoice choice(workload_, hold_, {}, context.network.for_sites(most).longest_delay());
    std::vector<SiteId> sizes = context.sites;
    if (!context.sites_were_given) sizes = {default_sites(context, choice)};

    Sweep sweep{.settings = choice.settings(), .stalls_are_findings = !workload_.faults.empty()};
    const auto shared = std::make_shared<SweepContext>(context);
    for (const SiteId sites : sizes) {
      DeadlockPlan plan = choice.plan(sites);
      plan.network = context.network.for_sites(sites);
      MethodChoice chosen = select_deadlock_methods(context.algorithms, plan.workload());
      require_sweep_size(chosen.methods.size() * sizes.size());
      sweep.notes = std::move(chosen.notes);
      sweep.preface = plan.workload().diagnosis;
      std::ranges::copy(plan.workload().notes, std::back_inserter(sweep.notes));
      for (const DeadlockInfo* method : chosen.methods) {
        plan.method = method;
        sweep.points.push_back(make_point(plan, choice.workload_name(), shared));
        sweep.delay_per_round += delay_per_repetition(plan);
      }
    }
    return sweep;
  }

 private:
  [[nodiscard]] static SiteId default_sites(const SweepContext& context, const DeadlockChoice& choice) {
    const SiteId most = std::ranges::max(context.sites);
    return context.network.named_places() ? most : choice.file_sites(most).value_or(most);
  }

  DeadlockOptions workload_;
  OptionText hold_;
};

}  // namespace

std::unique_ptr<Sweeping> sweeping() { return std::make_unique<DeadlockSweeping>(); }

}  // namespace dmebench::deadlock
