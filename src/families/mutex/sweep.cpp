#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/family.hpp"
#include "families/mutex/mutex_experiment.hpp"
#include "families/mutex/options.hpp"

namespace dmebench::mutex {
namespace {

constexpr Duration kWarmUpTime = std::chrono::milliseconds(2);

/// What the options fix of a run's length.
struct FixedLength {
  std::optional<std::uint64_t> entries;
  std::optional<Duration> time;
};

/// What the points of one sweep share.
struct Shared {
  SweepContext context;
  MutexChoice choice;
  FixedLength fixed;

  /// The fewest entries that a repetition measures.
  [[nodiscard]] std::uint64_t least_entries(SiteId sites) const {
    constexpr std::uint64_t kLeastSimulated = 1000;
    const bool is_cheap = context.simulated && !fixed.time;
    return fixed.entries.value_or(
        std::max<std::uint64_t>(2 * choice.requester_count(sites), is_cheap ? kLeastSimulated : 0));
  }
};

Point make_point(const std::shared_ptr<const Shared>& shared, const MutexInfo& algorithm, SiteId sites, LoadSpec load) {
  const auto make = [shared, &algorithm, sites, load](const Trial& trial) {
    const bool brief = trial.repetition == kWarmUp && trial.length == 0;
    MutexPlan plan{.algorithm = &algorithm,
                   .network = shared->context.network.for_sites(sites),
                   .load = load,
                   .least_entries = brief ? 1 : std::max(trial.length, shared->least_entries(sites)),
                   .least_time = brief && load.kind != LoadKind::poisson ? kWarmUpTime : Duration::zero(),
                   .seed = shared->context.seed_of(trial.repetition)};
    if (!brief) plan.least_time = shared->fixed.time.value_or(Duration::zero());
    return std::make_unique<MutexExperiment>(shared->choice.complete(std::move(plan), sites, trial));
  };
  // A run with a fault goes by the clock.
  const bool is_fixed = shared->fixed.entries || shared->fixed.time || shared->choice.has_faults();
  return {.key = schema().key(algorithm.name, sites, load.name()),
          .make = make,
          .one_sided = algorithm.kind == MutexClass::one_sided,
          .least_length = is_fixed ? 0 : shared->least_entries(sites)};
}

/// A group in --algorithms stands for those of its members that fit the options. A misfit that is named is refused.
std::vector<const MutexInfo*> choose_algorithms(std::string names, const Shared& shared,
                                                std::vector<std::string>& notes) {
  const std::vector<std::string> named = split(lower_case(names));
  const auto is_named = [&](const std::string& name) { return std::ranges::find(named, name) != named.end(); };
  if (shared.choice.has_faults() && is_named("all")) names += ",recovering";
  const bool delayed =
      shared.context.network.for_sites(1).longest_delay() > Duration::zero() || shared.context.network.has_table();
  std::vector<const MutexInfo*> chosen;
  std::map<std::string, std::string> skipped_by_reason;
  for (const MutexInfo* algorithm : select_mutexes(names)) {
    const std::optional<std::string> misfit = shared.choice.misfit(*algorithm, shared.context.simulated, delayed);
    if (misfit && is_named(algorithm->name)) throw InputError("{} cannot run: {}", algorithm->name, *misfit);
    if (misfit) skipped_by_reason[*misfit] += (skipped_by_reason[*misfit].empty() ? "" : ", ") + algorithm->name;
    else chosen.push_back(algorithm);
  }
  for (const auto& [reason, skipped] : skipped_by_reason)
    notes.push_back(fmt::format("skipping each of {}: {}", skipped, reason));
  if (chosen.empty()) throw InputError("nothing is left to run after {}", notes.back());
  return chosen;
}

/// An entry costs about three delays at low load. At high load it costs half that, but starting, warming up and
/// stopping each add a round.
std::chrono::duration<double> delay_per_repetition(const Shared& shared, SiteId sites, Duration delay, LoadSpec load) {
  using Seconds = std::chrono::duration<double>;
  const auto round = static_cast<double>(shared.choice.requester_count(sites));
  const auto entries = static_cast<double>(shared.least_entries(sites));
  if (load.kind == LoadKind::high) return (1.5 * delay) * (entries + (3 * round));
  return std::max<Seconds>(3 * delay, Seconds(load.kind == LoadKind::poisson ? 1 / load.rate : 0)) * (entries + round);
}

class MutexSweeping final : public Sweeping {
 public:
  std::vector<Option> options() override {
    const std::vector<Option> own{
        {"--load", "LOADS", "low, high or a Poisson rate such as 2000/s, with commas between (low,high)", &load_},
        {"--entries", "COUNT", "Fix the entries that each repetition measures (as many as --precision takes)",
         &entries_},
    };
    return own + workload_.options();
  }

  [[nodiscard]] Sweep run(const SweepContext& context) const override {
    FixedLength fixed{.time = context.min_time};
    if (entries_) fixed.entries = parse_count(*entries_, "--entries", 1, limits::kEntries);
    const auto shared = std::make_shared<const Shared>(Shared{context, MutexChoice(workload_), fixed});
    Sweep sweep{.settings = shared->choice.settings(),
                .stalls_are_findings = shared->choice.has_faults(),
                .notes = shared->choice.notes()};
    const std::vector<const MutexInfo*> algorithms = choose_algorithms(context.algorithms, *shared, sweep.notes);
    const std::vector<LoadSpec> loads = read_loads();
    const std::optional<SiteId> file_sites = shared->choice.file_sites();
    const std::vector<SiteId> sizes =
        file_sites && !context.sites_were_given ? std::vector{*file_sites} : context.sites;
    require_sweep_size(algorithms.size() * loads.size() * sizes.size());
    shared->choice.require_requesters_within(std::ranges::max(sizes));

    if (fixed.entries) sweep.settings["entries"] = std::to_string(*fixed.entries);
    if (fixed.time) sweep.settings["min-time"] = format_duration(*fixed.time);
    for (const SiteId sites : sizes) {
      const Duration delay = context.network.for_sites(sites).mean_delay();
      for (const LoadSpec load : loads) {
        for (const MutexInfo* algorithm : algorithms) {
          shared->choice.require_fit(*algorithm, sites, load);
          sweep.points.push_back(make_point(shared, *algorithm, sites, load));
          sweep.delay_per_round += delay_per_repetition(*shared, sites, delay, load);
        }
      }
      if (shared->choice.has_faults()) sweep.points.back().make({});  // refuses faults that these sites cannot take
    }
    return sweep;
  }

 private:
  [[nodiscard]] std::vector<LoadSpec> read_loads() const {
    std::vector<LoadSpec> loads;
    for (const std::string& text : split(load_.value_or(workload_.faults.empty() ? "low,high" : "high"))) {
      const LoadSpec load = LoadSpec::parse(text);
      if (std::ranges::find(loads, load.name(), &LoadSpec::name) == loads.end()) loads.push_back(load);
    }
    if (loads.empty()) throw InputError("--load: the list is empty");
    return loads;
  }

  MutexOptions workload_;
  OptionText load_;
  OptionText entries_;
};

}  // namespace

std::unique_ptr<Sweeping> sweeping() { return std::make_unique<MutexSweeping>(); }

}  // namespace dmebench::mutex
