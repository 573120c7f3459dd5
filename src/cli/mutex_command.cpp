#include <algorithm>

#include "cli/commands.hpp"
#include "cli/mutex_options.hpp"
#include "cli/sweep.hpp"
#include "model/limits.hpp"
#include "model/mutex/catalogue.hpp"
#include "model/mutex/mutex_experiment.hpp"
#include "model/text.hpp"

namespace dmebench {
namespace {

constexpr Duration kDefaultTime = std::chrono::milliseconds(15);
constexpr Duration kWarmUpTime = std::chrono::milliseconds(2);
/// Virtual time says nothing of how long a run takes, so the simulator goes by entries.
constexpr std::uint64_t kDefaultSimulatedEntries = 1000;

/// How long each repetition runs.
struct RunLength {
  std::optional<std::uint64_t> entries;
  Duration time{};
  bool simulated = false;

  [[nodiscard]] std::uint64_t least_entries(std::size_t requesters) const {
    return entries.value_or(std::max<std::uint64_t>(2 * requesters, simulated ? kDefaultSimulatedEntries : 0));
  }
};

/// What the points of one sweep share.
struct Shared {
  SweepContext context;
  MutexChoice choice;
  RunLength length;
};

Point make_point(const std::shared_ptr<const Shared>& shared, const MutexInfo& algorithm, SiteId sites, LoadSpec load) {
  return {{"mutex", algorithm.name, sites, load.name()}, [shared, &algorithm, sites, load](const Trial& trial) {
            MutexPlan plan =
                shared->choice.plan(algorithm, sites, load, shared->context.network.for_sites(sites), trial);
            const bool warm_up = trial.repetition == kWarmUp;
            plan.least_entries = warm_up ? 1 : shared->length.least_entries(plan.requesters.size());
            plan.least_time = warm_up ? kWarmUpTime : shared->length.time;
            plan.seed = shared->context.seed_of(trial.repetition);
            return std::make_unique<MutexExperiment>(std::move(plan));
          }};
}

/// An entry costs about three delays at low load. At high load it costs half that, but warming up and stopping
/// each add a round.
std::chrono::duration<double> delay_per_repetition(const Shared& shared, SiteId sites, Duration delay, LoadSpec load) {
  const std::size_t requesters = shared.choice.requester_count(sites);
  const auto entries = static_cast<double>(shared.length.least_entries(requesters));
  return delay * (load.kind == LoadKind::high ? 1.5 * (entries + (2 * static_cast<double>(requesters))) : 3 * entries);
}

class MutexCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"mutex", "Compare mutual exclusion algorithms",
            "  dmebench mutex\n"
            "  dmebench mutex -a lamport,raymond -n 4,8 --latency 1ms --hold 2ms --out lan.json\n"
            "  dmebench mutex --engine sim -a naimi-trehel -n 1024 --load low,20000/s\n"
            "  mpirun -n 32 dmebench mutex --format csv"};
  }

  std::vector<Option> options() override {
    std::vector<Option> all{
        {"--load", "LOADS", "low, high or a Poisson rate such as 2000/s, with commas between (low,high)", &load_},
        {"--entries", "COUNT", "The least entries in one repetition (without it, each runs for a set time)", &entries_},
    };
    for (const std::vector<Option>& more : {workload_.options(), sweep_.options()}) {
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  }

  Exit run() override {
    return run_sweep(sweep_, [this](const SweepContext& context) { return plan(context); });
  }

 private:
  [[nodiscard]] RunLength read_length(const SweepContext& context) const {
    RunLength length{.simulated = context.simulated && !context.min_time};
    if (entries_) length.entries = parse_count(*entries_, "--entries", 1, limits::kEntries);
    length.time = context.min_time.value_or(entries_ || context.simulated ? Duration::zero() : kDefaultTime);
    return length;
  }

  [[nodiscard]] std::vector<LoadSpec> read_loads() const {
    std::vector<LoadSpec> loads;
    for (const std::string& text : split(load_.value_or("low,high"))) {
      const LoadSpec load = LoadSpec::parse(text);
      if (std::ranges::find(loads, load.name(), &LoadSpec::name) == loads.end()) loads.push_back(load);
    }
    if (loads.empty()) throw InputError("--load: the list is empty");
    return loads;
  }

  [[nodiscard]] Sweep plan(const SweepContext& context) const {
    const auto shared = std::make_shared<const Shared>(Shared{context, MutexChoice(workload_), read_length(context)});
    const std::vector<const MutexInfo*> algorithms = select_mutexes(sweep_.algorithms.value_or("all"));
    const std::vector<LoadSpec> loads = read_loads();
    const std::optional<SiteId> file_sites = shared->choice.file_sites();
    const std::vector<SiteId> sizes =
        file_sites && !context.sites_were_given ? std::vector{*file_sites} : context.sites;
    require_sweep_size(algorithms.size() * loads.size() * sizes.size());
    shared->choice.require_requesters_within(std::ranges::max(sizes));

    Sweep sweep{.settings = shared->choice.settings()};
    if (shared->length.entries) sweep.settings["entries"] = std::to_string(*shared->length.entries);
    if (shared->length.time > Duration::zero()) sweep.settings["min-time"] = format_duration(shared->length.time);
    for (const SiteId sites : sizes) {
      const Duration delay = context.network.for_sites(sites).mean_delay();
      for (const LoadSpec load : loads) {
        for (const MutexInfo* algorithm : algorithms) {
          shared->choice.require_fit(*algorithm, sites);
          sweep.points.push_back(make_point(shared, *algorithm, sites, load));
          sweep.delay_per_round += delay_per_repetition(*shared, sites, delay, load);
        }
      }
    }
    return sweep;
  }

  SweepOptions sweep_;
  MutexOptions workload_;
  OptionText load_;
  OptionText entries_;
};

}  // namespace

std::unique_ptr<Command> mutex_command() { return std::make_unique<MutexCommand>(); }

}  // namespace dmebench
