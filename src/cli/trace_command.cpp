#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "cli/commands.hpp"
#include "cli/deadlock_options.hpp"
#include "cli/job.hpp"
#include "cli/mutex_options.hpp"
#include "cli/network_options.hpp"
#include "cli/unused_options.hpp"
#include "engines/check/replay.hpp"
#include "engines/mpi/launcher.hpp"
#include "model/deadlock/catalogue.hpp"
#include "model/deadlock/deadlock_experiment.hpp"
#include "model/files/output_file.hpp"
#include "model/limits.hpp"
#include "model/mutex/catalogue.hpp"
#include "model/mutex/mutex_experiment.hpp"
#include "model/text.hpp"
#include "report/diagrams/diagram.hpp"
#include "report/diagrams/graph_panel.hpp"

namespace dmebench {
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

/// "simulated; load high, hold 10us, latency 10us, seed 1"
std::string describe_run(bool simulated, const Settings& settings) {
  std::vector<std::string> parts;
  for (const char* name :
       {"load", "workload", "hold", "think", "detect-every", "latency", "jitter", "rtt", "fault", "seed"}) {
    const auto setting = settings.find(name);
    if (setting == settings.end() || setting->second == format_duration({})) continue;
    parts.push_back(fmt::format("{} {}", name, setting->second));
  }
  return fmt::format("{}; {}", simulated ? "simulated" : "on MPI ranks", fmt::join(parts, ", "));
}

class TraceCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"trace", "Draw a run or a scenario as a space-time diagram",
            "  dmebench trace -a ricart-agrawala -n 3 --out run.html\n"
            "  dmebench trace -a raymond -n 5 --engine sim --load low --out slide.svg\n"
            "  dmebench trace -a edge-chasing --graph jobs/examples/behind-a-cycle.csv --out probes.html\n"
            "  dmebench trace --scenario jobs/scenarios/suzuki-kasami.scenario --out steps.html"};
  }

  std::vector<Option> options() override {
    std::vector<Option> all{
        {"-a,--algorithms", "NAME", "One name from `dmebench list` (a scenario's own, if it has one)", &algorithm_},
        {"--scenario", "FILE", "Draw these steps, and not a run", &scenario_},
        {"--out", "FILE", "A page to step through (.html), a picture (.svg) or a Perfetto trace (.json)", &out_},
        {"--overwrite", "", "Replace the file of --out if it exists", &overwrite_},
    };
    std::ranges::copy(run_options(), std::back_inserter(all));
    return all;
  }

  Exit run() override {
    if (!out_) throw InputError("trace needs --out FILE.html, FILE.svg or FILE.json");
    format_ = diagram_format(*out_);
    if (scenario_) return draw_scenario();
    if (!algorithm_) throw InputError("trace needs -a NAME and -n N, or --scenario FILE");
    const bool simulated = is_simulated(engine_);
    return run_job(simulated, [&](std::optional<int> ranks) {
      const DeadlockInfo* method = find_deadlock_method(*algorithm_);
      return method != nullptr ? plan_deadlock(*method, simulated, ranks) : plan(simulated, ranks);
    });
  }

 private:
  std::vector<Option> mutex_options() {
    std::vector<Option> all{
        {"--load", "LOAD", "low, high or a Poisson rate such as 2000/s (high)", &load_},
        {"--entries", "COUNT", "The least entries (one for each requester)", &entries_},
    };
    std::ranges::copy(workload_.options(), std::back_inserter(all));
    return all;
  }

  std::vector<Option> run_options() {
    std::vector<Option> all{
        {"-n,--sites", "N", "The number of sites (the ranks of the launch, or 3)", &sites_},
        {"--engine", "mpi|sim", "Real MPI ranks, or the simulator (mpi)", &engine_},
        {"--seed", "NUMBER", "Seed of the workload and of the jitter (1)", &seed_},
    };
    std::ranges::copy(mutex_options(), std::back_inserter(all));
    std::ranges::copy(deadlock_.options(), std::back_inserter(all));
    std::ranges::copy(network_.options(), std::back_inserter(all));
    return all;
  }

  Exit draw_scenario() {
    refuse_options(run_options(), "--scenario, which fixes the whole run");
    if (current_launch().value_or(Launch{}).rank != 0) return Exit::fine;
    const Scenario scenario = read_scenario(*scenario_);
    if (!algorithm_ && scenario.algorithm.empty()) throw InputError("{} names no algorithm; give -a NAME", *scenario_);
    const MutexInfo& algorithm = find_drawable(algorithm_.value_or(scenario.algorithm));
    check_output_path(*out_, overwrite_);
    Replay replayed = replay(scenario, algorithm);
    return save({.algorithm = algorithm.name,
                 .flaw = algorithm.flaw,
                 .source = fmt::format("scenario {}{}", std::filesystem::path(*scenario_).filename().string(),
                                       scenario.reorder ? ", with channels that reorder" : ""),
                 .failure = replayed.failure,
                 .sites = scenario.setup.sites,
                 .events = std::move(replayed.events),
                 .timed = false});
  }

  [[nodiscard]] Job plan(bool simulated, std::optional<int> ranks) {
    const MutexInfo& algorithm = find_drawable(*algorithm_);
    refuse_options(deadlock_.options(), "a mutex algorithm");
    const MutexChoice choice(workload_);
    const NetworkChoice network(network_, simulated);
    const SiteId sites = read_sites(choice.file_sites().value_or(network.named_places().value_or(ranks.value_or(3))));
    choice.require_requesters_within(sites);
    choice.require_fit(algorithm, sites);
    if (const auto misfit = choice.misfit(algorithm, simulated, false))
      throw InputError("{} cannot run: {}", algorithm.name, *misfit);
    const LoadSpec load = LoadSpec::parse(load_.value_or("high"));
    // The dearest algorithm, Lamport's, has six events at an entry for each site.
    const std::uint64_t entries = parse_count(entries_.value_or(std::to_string(choice.requester_count(sites))),
                                              "--entries", 1, limits::kDrawnEvents / 6 / sites);
    const std::uint64_t seed = read_seed();
    const auto make_plan = [=, &algorithm, delays = network.for_sites(sites)](const Trial& trial) {
      return choice.complete({.algorithm = &algorithm,
                              .network = delays,
                              .load = load,
                              .least_entries = entries,
                              .seed = seed,
                              .traced = true},
                             sites, trial);
    };
    require_short_rests(make_plan({}));

    Settings settings = choice.settings();
    settings.insert(network.settings().begin(), network.settings().end());
    settings.insert({{"algorithm", algorithm.name}, {"load", load.name()}, {"seed", std::to_string(seed)}});
    const Diagram blank{.algorithm = algorithm.name,
                        .flaw = algorithm.flaw,
                        .source = describe_run(simulated, settings),
                        .sites = sites};
    const Point point{{"mutex", algorithm.name, sites, load.name()},
                      [=](const Trial& trial) { return std::make_unique<MutexExperiment>(make_plan(trial)); }};
    return job_for(point, settings, blank);
  }

  [[nodiscard]] Job plan_deadlock(const DeadlockInfo& method, bool simulated, std::optional<int> ranks) {
    std::vector<Option> foreign = mutex_options();
    std::erase_if(foreign, [](const Option& option) { return option.names == "--hold"; });
    refuse_options(foreign, "a deadlock method");
    const NetworkChoice network(network_, simulated);
    const SiteId usual_sites = read_sites(network.named_places().value_or(ranks.value_or(3)));
    const DeadlockChoice choice(deadlock_, workload_.hold, small_workload(method),
                                network.for_sites(usual_sites).longest_delay());
    const SiteId sites = read_sites(choice.file_sites(usual_sites).value_or(usual_sites));
    DeadlockPlan plan = choice.plan(sites);
    plan.method = select_deadlock_methods(method.name, plan.workload()).methods.front();
    plan.network = network.for_sites(sites);
    plan.seed = read_seed();
    plan.traced = true;
    if (plan.workload().locks > limits::kDrawnLocks) {
      throw InputError("the run takes {} locks, and the most that can be drawn is {}", plan.workload().locks,
                       limits::kDrawnLocks);
    }

    Settings settings = choice.settings();
    settings.insert(network.settings().begin(), network.settings().end());
    settings.insert(
        {{"algorithm", method.name}, {"workload", choice.workload_name()}, {"seed", std::to_string(plan.seed)}});
    const Point point{{"deadlock", method.name, sites, choice.workload_name()},
                      [plan](const Trial& /*trial*/) { return std::make_unique<DeadlockExperiment>(plan); }};
    return job_for(point, settings,
                   {.algorithm = method.name, .source = describe_run(simulated, settings), .sites = sites});
  }

  [[nodiscard]] SiteId read_sites(SiteId usual) const {
    return static_cast<SiteId>(parse_count(sites_.value_or(std::to_string(usual)), "--sites", 1, limits::kDrawnSites));
  }
  [[nodiscard]] std::uint64_t read_seed() const {
    return parse_count(seed_.value_or("1"), "--seed", 0, std::numeric_limits<std::uint64_t>::max());
  }

  [[nodiscard]] Job job_for(const Point& point, const Settings& settings, const Diagram& blank) const {
    return {.points = {point},
            .settings = settings,
            .check_output = [this] { check_output_path(*out_, overwrite_); },
            .direct = [this, blank](Engine& engine, auto /*points*/) { return draw_run(engine, blank); }};
  }

  Exit draw_run(Engine& engine, Diagram diagram) const {
    const std::optional<Outcome> outcome = engine.run(0, 0);
    if (!outcome) {
      fmt::print(stderr, "dmebench: interrupted; {} was not written\n", *out_);
      return Exit::incomplete;
    }
    const Measurement& measurement = outcome->measurement;
    if (measurement.status != Status::ok) diagram.failure = to_string(measurement.status) + ": " + measurement.detail;
    if (const auto* run = dynamic_cast<const DeadlockExperiment*>(outcome->experiment.get())) {
      diagram.events = run->trace();
      std::ranges::transform(snapshots(run->plan().workload(), run->log()), std::back_inserter(diagram.panels),
                             draw_graph);
    } else {
      diagram.events = dynamic_cast<const MutexExperiment&>(*outcome->experiment).tally().trace;
    }
    const Exit exit = save(diagram);
    const bool is_finding = measurement.status == Status::stalled && !workload_.faults.empty();
    return is_finding ? Exit::fine : exit;
  }

  [[nodiscard]] Exit save(const Diagram& diagram) const {
    write_output_file(*out_, draw_diagram(diagram, format_), overwrite_);
    fmt::print("{}\n{}\n", diagram.title(), diagram.summary());
    if (const std::string order = order_of_entry(diagram); !order.empty()) fmt::print("Order of entry: {}\n", order);
    if (!diagram.failure.empty()) fmt::print("Failure: {}\n", diagram.failure);
    fmt::print("Wrote {}\n", *out_);
    return diagram.failure.empty() ? Exit::fine : Exit::property_failed;
  }

  OptionText algorithm_, scenario_, out_, sites_, engine_, load_, entries_, seed_;
  bool overwrite_ = false;
  MutexOptions workload_;
  DeadlockOptions deadlock_;
  NetworkOptions network_;
  DiagramFormat format_ = DiagramFormat::html;
};

}  // namespace

std::unique_ptr<Command> trace_command() { return std::make_unique<TraceCommand>(); }

}  // namespace dmebench
