#include "base/limits.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/check/replay.hpp"
#include "families/mutex/family.hpp"
#include "families/mutex/mutex_experiment.hpp"
#include "families/mutex/options.hpp"

namespace dmebench::mutex {
namespace {

const MutexInfo& find_drawable(std::string_view name) {
  const MutexInfo& algorithm = find_mutex(name);
  if (algorithm.kind == MutexClass::one_sided) throw InputError("{} sends no messages to draw", algorithm.name);
  return algorithm;
}

/// A token that never rests would fill the memory with events while the sites are idle.
void require_short_rests(const MutexPlan& plan) {
  if (!plan.algorithm->restless || plan.setup.sites == 1) return;
  const Duration hop = std::max<Duration>(plan.network.mean_delay(), std::chrono::microseconds(1));
  const double rest = plan.load.kind == LoadKind::poisson ? 1 / plan.load.rate : seconds(plan.think);
  const double hops = rest * static_cast<double>(plan.least_entries) / seconds(hop);
  if (2 * hops > static_cast<double>(limits::kDrawnEvents)) {
    throw InputError("{} would send about {:.0f} messages while nobody asks, too many to draw; raise --latency",
                     plan.algorithm->name, hops);
  }
}

class MutexTracing final : public Tracing {
 public:
  std::vector<Option> options() override {
    const std::vector<Option> own{
        {"--load", "LOAD", "low, high or a Poisson rate such as 2000/s (high)", &load_},
        {"--entries", "COUNT", "The least entries (one for each requester)", &entries_},
    };
    return own + workload_.options();
  }

  [[nodiscard]] TracedRun run(const TraceContext& context) const override {
    const MutexInfo& algorithm = find_drawable(context.algorithm);
    const MutexChoice choice(workload_);
    const SiteId sites = context.sites(choice.file_sites());
    const LoadSpec load = LoadSpec::parse(load_.value_or("high"));
    choice.require_requesters_within(sites);
    choice.require_fit(algorithm, sites, load);
    if (const auto misfit = choice.misfit(algorithm, context.simulated, false)) {
      throw InputError("{} cannot run: {}", algorithm.name, *misfit);
    }
    // The dearest algorithm, Lamport's, has six events at an entry for each site.
    const std::uint64_t entries = parse_count(entries_.value_or(std::to_string(choice.requester_count(sites))),
                                              "--entries", 1, limits::kDrawnEvents / 6 / sites);
    const MutexPlan plan{.algorithm = &algorithm,
                         .network = context.network.for_sites(sites),
                         .load = load,
                         .least_entries = entries,
                         .seed = context.seed,
                         .traced = true};
    require_short_rests(choice.complete(plan, sites, {}));
    const auto make = [=](const Trial& trial) {
      return std::make_unique<MutexExperiment>(choice.complete(plan, sites, trial));
    };
    return {{schema().key(algorithm.name, sites, load.name()), make},
            choice.settings(),
            algorithm.flaw,
            choice.has_faults(),
            choice.notes()};
  }

 private:
  OptionText load_;
  OptionText entries_;
  MutexOptions workload_;
};

}  // namespace

std::unique_ptr<Tracing> tracing() { return std::make_unique<MutexTracing>(); }

diagrams::Diagram draw_scenario(const std::string& file, const OptionText& algorithm_name) {
  const Scenario scenario = read_scenario(file);
  if (!algorithm_name && scenario.algorithm.empty()) throw InputError("{} names no algorithm; give -a NAME", file);
  const MutexInfo& algorithm = find_drawable(algorithm_name.value_or(scenario.algorithm));
  Replay replayed = replay(scenario, algorithm);
  return {.algorithm = algorithm.name,
          .flaw = algorithm.flaw,
          .source = fmt::format("scenario {}{}", std::filesystem::path(file).filename().string(),
                                scenario.reorder ? ", with channels that reorder" : ""),
          .failure = replayed.failure,
          .sites = scenario.setup.sites,
          .events = std::move(replayed.events),
          .timed = false};
}

}  // namespace dmebench::mutex
