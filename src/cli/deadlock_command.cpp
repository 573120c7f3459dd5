#include <algorithm>

#include "cli/commands.hpp"
#include "cli/deadlock_options.hpp"
#include "cli/sweep.hpp"
#include "model/deadlock/catalogue.hpp"
#include "model/deadlock/deadlock_experiment.hpp"

namespace dmebench {
namespace {

/// A process's locks come one after another, each a round trip, and waits and restarts take several times that.
std::chrono::duration<double> delay_per_repetition(const DeadlockPlan& plan) {
  constexpr double kDelaysForEachLock = 8;
  return plan.network.mean_delay() * (kDelaysForEachLock * plan.workload().locks / plan.workload().processes);
}

Point make_point(const DeadlockPlan& plan, const std::string& workload, const std::shared_ptr<SweepContext>& context) {
  return {{"deadlock", plan.method->name, plan.sites(), workload}, [plan, context](const Trial& trial) {
            DeadlockPlan seeded = plan;
            seeded.seed = context->seed_of(trial.repetition);
            return std::make_unique<DeadlockExperiment>(std::move(seeded));
          }};
}

class DeadlockCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"deadlock", "Compare ways of handling deadlock, scored against the true wait-for graph",
            "  dmebench deadlock\n"
            "  dmebench deadlock --engine sim -n 32 --skew 0.7 --latency 200us\n"
            "  dmebench deadlock --workload ring --length 8 -n 4 -a edge-chasing,path-pushing\n"
            "  dmebench deadlock --graph jobs/examples/behind-a-cycle.csv"};
  }

  std::vector<Option> options() override {
    std::vector<Option> all = workload_.options();
    all.push_back({"--hold", "TIME", "Work after each lock is granted (10us)", &hold_});
    for (Option& option : sweep_.options()) {
      if (option.names == "-n,--sites")
        option.help = "Numbers of sites, such as 2,4,7 (the ranks, or 16; 4 for a file)";
      // A run is a set number of transactions, so that every method does the same work.
      if (option.names != "--benchmark_min_time") all.push_back(std::move(option));
    }
    return all;
  }

  Exit run() override {
    return run_sweep(sweep_, [this](const SweepContext& context) { return plan(context); });
  }

 private:
  [[nodiscard]] Sweep plan(const SweepContext& context) const {
    const SiteId most = std::ranges::max(context.sites);
    const DeadlockChoice choice(workload_, hold_, {}, context.network.for_sites(most).longest_delay());
    std::vector<SiteId> sizes = context.sites;
    if (!context.sites_were_given) sizes = {default_sites(context, choice)};

    Sweep sweep{.settings = choice.settings()};
    const auto shared = std::make_shared<SweepContext>(context);
    for (const SiteId sites : sizes) {
      DeadlockPlan plan = choice.plan(sites);
      plan.network = context.network.for_sites(sites);
      MethodChoice chosen = select_deadlock_methods(sweep_.algorithms.value_or("all"), plan.workload());
      require_sweep_size(chosen.methods.size() * sizes.size());
      sweep.notes = std::move(chosen.notes);
      for (const DeadlockInfo* method : chosen.methods) {
        plan.method = method;
        sweep.points.push_back(make_point(plan, choice.workload_name(), shared));
        sweep.delay_per_round += delay_per_repetition(plan);
      }
    }
    return sweep;
  }

  [[nodiscard]] static SiteId default_sites(const SweepContext& context, const DeadlockChoice& choice) {
    const SiteId most = std::ranges::max(context.sites);
    return context.network.named_places() ? most : choice.file_sites(most).value_or(most);
  }

  SweepOptions sweep_;
  DeadlockOptions workload_;
  OptionText hold_;
};

}  // namespace

std::unique_ptr<Command> deadlock_command() { return std::make_unique<DeadlockCommand>(); }

}  // namespace dmebench
