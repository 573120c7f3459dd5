#include <algorithm>

#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/family.hpp"
#include "families/deadlock/options.hpp"

namespace dmebench::deadlock {
namespace {

/// The time in which about `commits` would be made with no contention. A detector that polls needs several periods.
Duration horizon_for(const DeadlockPlan& plan, std::uint64_t commits) {
  using Seconds = std::chrono::duration<double>;
  constexpr double kLeastPeriods = 9;
  const Workload& workload = plan.workload();
  const Seconds step = std::max<Duration>(plan.hold + (2 * plan.network.mean_delay()), std::chrono::microseconds(10));
  const Seconds shortest =
      std::max<Seconds>(step * workload.locks / workload.processes, kLeastPeriods * plan.detect_every);
  const double times_shortest = static_cast<double>(commits) / (WorkloadShape().transactions * workload.processes);
  return std::chrono::duration_cast<Duration>(
      std::min<Seconds>(shortest * std::max(times_shortest, 1.0), std::chrono::days(1000)));
}

/// A process's locks come one after another, each a round trip, and waits and restarts take several times that.
std::chrono::duration<double> delay_per_repetition(const DeadlockPlan& plan) {
  constexpr double kDelaysForEachLock = 8;
  if (plan.workload().endless && plan.network.mean_delay() > Duration::zero()) return 1.5 * horizon_for(plan, 0);
  return plan.network.mean_delay() *
         (kDelaysForEachLock * plan.workload().locks / std::max(1U, plan.workload().processes));
}

Point make_point(const DeadlockPlan& plan, const std::string& workload, const std::shared_ptr<SweepContext>& context) {
  // Each event goes through maps of locks and into the oracle's log, and a table of every method should take seconds.
  constexpr double kEventCost = 25;
  const auto make = [plan, context](const Trial& trial) {
    DeadlockPlan seeded = plan;
    seeded.seed = context->seed_of(trial.repetition);
    if (plan.workload().endless) {
      seeded.horizon =
          context->min_time && trial.repetition != kWarmUp ? *context->min_time : horizon_for(plan, trial.length);
    }
    return std::make_unique<DeadlockExperiment>(std::move(seeded));
  };
  const bool is_fixed = !plan.workload().endless || context->min_time;
  return {.key = schema().key(plan.method->name, plan.sites(), workload),
          .make = make,
          .least_length = is_fixed ? 0 : std::uint64_t{WorkloadShape().transactions} * plan.workload().processes,
          .event_cost = kEventCost};
}

class DeadlockSweeping final : public Sweeping {
 public:
  std::vector<Option> options() override {
    return workload_.options() + std::vector{hold_option(hold_), workload_.fault_option()};
  }

  [[nodiscard]] Sweep run(const SweepContext& context) const override {
    const SiteId most = std::ranges::max(context.sites);
    const DeadlockChoice choice(workload_, hold_, {.endless = true}, context.network.for_sites(most).longest_delay());
    std::vector<SiteId> sizes = context.sites;
    if (!context.sites_were_given) sizes = {default_sites(context, choice)};

    Sweep sweep{.settings = choice.settings(), .stalls_are_findings = !workload_.faults.empty()};
    if (context.min_time) sweep.settings["min-time"] = format_duration(*context.min_time);
    const auto shared = std::make_shared<SweepContext>(context);
    for (const SiteId sites : sizes) {
      DeadlockPlan plan = choice.plan(sites);
      if (context.min_time && !plan.workload().endless) {
        throw InputError("--benchmark_min_time: this workload has a set number of transactions");
      }
      plan.effort = context.effort;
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
