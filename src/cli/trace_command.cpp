#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/limits.hpp"
#include "cli/command.hpp"
#include "cli/job.hpp"
#include "engines/mpi/launcher.hpp"
#include "os/output_file.hpp"
#include "report/diagrams/graph_panel.hpp"

namespace dmebench::cli {
namespace {

/// "simulated; load high, hold 10us, latency 10us, seed 1"
std::string describe_run(bool simulated, const Settings& settings) {
  std::vector<std::string> parts;
  for (const char* name :
       {"load", "workload", "hold", "think", "detect-every", "latency", "jitter", "rtt", "one-way", "fault", "seed"}) {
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
    const std::vector<Option> own{
        {"-a,--algorithms", "NAME", "One name from `dmebench list` (a scenario's own, if it has one)", &algorithm_},
        {"--scenario", "FILE", "Draw these steps, and not a run", &scenario_},
        {"--out", "FILE", "A page to step through (.html), a picture (.svg) or a Perfetto trace (.json)", &out_},
        {"--overwrite", "", "Replace the file of --out if it exists", &overwrite_},
    };
    return own + run_options();
  }

  Exit run() override {
    if (!out_) throw InputError("trace needs --out FILE.html, FILE.svg or FILE.json");
    format_ = diagrams::diagram_format(*out_);
    if (scenario_) return draw_scenario();
    if (!algorithm_) throw InputError("trace needs -a NAME and -n N, or --scenario FILE");
    const bool simulated = is_simulated(engine_);
    return run_job(simulated, [&](std::optional<int> ranks) { return plan(simulated, ranks); });
  }

 private:
  std::vector<Option> run_options() {
    const std::vector<Option> own{
        {"-n,--sites", "N", "The number of sites (the ranks of the launch, or 3)", &sites_},
        {"--engine", "mpi|sim", "Real MPI ranks, or the simulator (mpi)", &engine_},
        {"--seed", "NUMBER", "Seed of the workload and of the jitter (1)", &seed_},
    };
    return own + roles_.options() + network_.options();
  }

  Exit draw_scenario() {
    refuse_options(run_options(), "--scenario, which fixes the whole run");
    if (mpi::current_launch().value_or(mpi::Launch{}).rank != 0) return Exit::fine;
    const Family& family = family_naming(algorithm_);
    if (family.draw_scenario == nullptr) throw InputError("--scenario cannot be used with {}", family.member);
    os::check_output_path(*out_, overwrite_);
    return save(family.draw_scenario(*scenario_, algorithm_));
  }

  [[nodiscard]] Job plan(bool simulated, std::optional<int> ranks) const {
    TraceContext context{*algorithm_, simulated, NetworkChoice(network_, simulated)};
    if (sites_) context.given_sites = static_cast<SiteId>(parse_count(*sites_, "--sites", 1, limits::kDrawnSites));
    context.usual_sites = context.network.named_places().value_or(ranks.value_or(3));
    context.seed = parse_count(seed_.value_or("1"), "--seed", 0, std::numeric_limits<std::uint64_t>::max());
    TracedRun run = roles_.choose(family_naming(algorithm_)).run(context);

    std::ranges::copy(context.network.notes(), std::back_inserter(run.notes));
    const PointKey& key = run.point.key;
    run.settings.insert(context.network.settings().begin(), context.network.settings().end());
    run.settings.insert(
        {{"algorithm", key.algorithm}, {key.workload_label, key.workload}, {"seed", std::to_string(context.seed)}});
    return {.points = {run.point},
            .settings = run.settings,
            .check_output = [this] { os::check_output_path(*out_, overwrite_); },
            .direct = [=, this](Engine& engine, auto&&... /*rest*/) { return draw_run(engine, run, simulated); }};
  }

  Exit draw_run(Engine& engine, const TracedRun& run, bool simulated) const {
    for (const std::string& note : run.notes) fmt::print(stderr, "dmebench: {}\n", note);
    const std::optional<Outcome> outcome = engine.run(0, {});
    if (!outcome) {
      fmt::print(stderr, "dmebench: interrupted; {} was not written\n", *out_);
      return Exit::incomplete;
    }
    diagrams::Diagram diagram{.algorithm = run.point.key.algorithm,
                              .flaw = run.flaw,
                              .source = describe_run(simulated, run.settings),
                              .sites = run.point.key.sites,
                              .events = outcome->experiment->trace()};
    const Measurement& measurement = outcome->measurement;
    if (measurement.status != Status::ok) diagram.failure = to_string(measurement.status) + ": " + measurement.detail;
    std::ranges::transform(outcome->experiment->graphs(), std::back_inserter(diagram.panels), diagrams::draw_graph);
    const Exit exit = save(diagram);
    return measurement.status == Status::stalled && run.stalls_are_findings ? Exit::fine : exit;
  }

  [[nodiscard]] Exit save(const diagrams::Diagram& diagram) const {
    os::write_output_file(*out_, diagrams::draw_diagram(diagram, format_), overwrite_);
    fmt::print("{}\n{}\n", diagram.title(), diagram.summary());
    if (const std::string order = diagrams::order_of_entry(diagram); !order.empty())
      fmt::print("Order of entry: {}\n", order);
    if (!diagram.failure.empty()) fmt::print("Failure: {}\n", diagram.failure);
    fmt::print("Wrote {}\n", *out_);
    return diagram.failure.empty() ? Exit::fine : Exit::property_failed;
  }

  OptionText algorithm_, scenario_, out_, sites_, engine_, seed_;
  bool overwrite_ = false;
  Roles<Tracing> roles_{&Family::tracing};
  NetworkOptions network_;
  diagrams::DiagramFormat format_ = diagrams::DiagramFormat::html;
};

}  // namespace

std::unique_ptr<Command> trace_command() { return std::make_unique<TraceCommand>(); }

}  // namespace dmebench::cli
