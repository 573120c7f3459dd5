#include "base/limits.hpp"
#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/family.hpp"
#include "families/deadlock/options.hpp"

namespace dmebench::deadlock {
namespace {

class DeadlockTracing final : public Tracing {
 public:
  std::vector<Option> options() override {
    return workload_.options() + std::vector{hold_option(hold_), workload_.fault_option()};
  }

  [[nodiscard]] TracedRun run(const TraceContext& context) const override {
    const std::vector<const DeadlockInfo*> named = named_deadlock_methods(context.algorithm);
    if (named.size() > 1) throw InputError("--algorithms: a trace is of one method");
    const SiteId usual_sites = context.sites(std::nullopt);
    const DeadlockChoice choice(workload_, hold_, small_workload(*named.front()),
                                context.network.for_sites(usual_sites).longest_delay());
    const SiteId sites = context.sites(choice.file_sites(usual_sites));
    DeadlockPlan plan = choice.plan(sites);
    plan.method = select_deadlock_methods(context.algorithm, plan.workload()).methods.front();
    plan.network = context.network.for_sites(sites);
    plan.seed = context.seed;
    plan.traced = true;
    if (plan.workload().locks > limits::kDrawnLocks) {
      throw InputError("the run takes {} locks, and the most that can be drawn is {}", plan.workload().locks,
                       limits::kDrawnLocks);
    }
    const auto make = [plan](const Trial& /*trial*/) { return std::make_unique<DeadlockExperiment>(plan); };
    return {.point = {schema().key(plan.method->name, sites, choice.workload_name()), make},
            .settings = choice.settings(),
            .notes = plan.workload().notes};
  }

 private:
  DeadlockOptions workload_;
  OptionText hold_;
};

}  // namespace

std::unique_ptr<Tracing> tracing() { return std::make_unique<DeadlockTracing>(); }

}  // namespace dmebench::deadlock
