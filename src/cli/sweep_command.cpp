// A family's own command: it runs the family's points into tables and a result file.

#include <algorithm>
#include <limits>
#include <system_error>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "bench/harness.hpp"
#include "cli/command.hpp"
#include "cli/job.hpp"
#include "dmebench/describe.hpp"
#include "engines/mpi/launcher.hpp"
#include "report/tables.hpp"
#include "results/result_file.hpp"

namespace dmebench::cli {
namespace {

constexpr int kDefaultRepetitions = 9;
/// The default bound on a sweep's time on MPI, and the same if it must wait out delays.
constexpr Seconds kUsualBound{12};
constexpr Seconds kDelayedBound{60};
/// A sweep of very many points gets at least this for each repetition.
constexpr Seconds kBoundForEachRun{0.012};

struct SweepOptions {
  OptionText algorithms;
  OptionText sites;
  OptionText engine;
  NetworkOptions network;
  OptionText placement;
  OptionText seed;
  OptionText repetitions;
  OptionText precision;
  OptionText effort;
  OptionText min_time;
  OptionText filter;
  bool list_only = false;
  OptionText benchmark_format;
  OptionText format;
  bool in_message_times = false;
  OptionText out;
  bool overwrite = false;
  bool resume = false;

  std::vector<Option> options();
};

std::vector<SiteId> default_sites(int ranks) {
  std::vector<SiteId> sites;
  for (SiteId count = 2; count < ranks; count *= 2) sites.push_back(count);
  sites.push_back(ranks);
  return sites;
}

/// The simulator gives the same tables on any machine.
int most_sites_unasked(bool simulated) { return simulated ? limits::kUsualSites : mpi::default_ranks(); }

SweepContext read_context(const SweepOptions& options, bool simulated, std::optional<int> ranks) {
  SweepContext context{.algorithms = options.algorithms.value_or("all"),
                       .simulated = simulated,
                       .network = NetworkChoice(options.network, simulated)};
  context.sites_were_given = options.sites.has_value();
  if (options.sites) context.sites = parse_site_list(*options.sites, "--sites", 1, limits::kSites);
  else if (const auto places = context.network.named_places()) context.sites = {*places};
  else context.sites = default_sites(ranks ? *ranks : most_sites_unasked(simulated));
  context.seed = parse_count(options.seed.value_or("1"), "--seed", 0, std::numeric_limits<std::uint64_t>::max());
  context.effort = to_number(options.effort.value_or("1")).value_or(0);
  if (context.effort < 1e-3 || context.effort > 1e4) {
    throw InputError("--effort: '{}' is not a number from 0.001 to 10000", *options.effort);
  }
  if (options.min_time) {  // Google Benchmark takes a bare number as seconds
    context.min_time =
        parse_duration(*options.min_time + (to_number(*options.min_time) ? "s" : ""), "--benchmark_min_time");
  }
  return context;
}

bench::Schedule plan_schedule(const SweepOptions& options, bool simulated) {
  bench::Schedule schedule{.interleave = !simulated, .terminal = mpi::watched_terminal()};
  if (options.benchmark_format) {
    if (options.format) throw InputError("give --format or --benchmark_format, not both");
    const std::vector<std::string> formats{"console", "json", "csv"};
    schedule.format = formats[parse_choice(*options.benchmark_format, "--benchmark_format", formats)];
  }
  return schedule;
}

/// How many repetitions of every point the delays leave time for, at their shortest.
double affordable_rounds(const Goal& goal, Seconds delay_per_round) {
  return kDelayedBound * goal.effort / std::max(delay_per_round, Seconds(1e-3));
}

Goal read_goal(const SweepOptions& options, const SweepContext& context, Sweep& sweep) {
  const bool simulated = context.simulated;
  Goal goal{.precision = parse_percentage(options.precision.value_or(simulated ? "2%" : "5%"), "--precision"),
            .effort = context.effort};
  if (goal.precision <= 0 || goal.precision > 1) throw InputError("--precision: it must be above 0% and at most 100%");
  if (options.repetitions) {
    goal.repetitions = static_cast<int>(parse_count(*options.repetitions, "--repetitions", 1, limits::kRepetitions));
  } else if (!simulated) {
    goal.repetitions =
        static_cast<int>(std::clamp<double>(affordable_rounds(goal, sweep.delay_per_round), 1, kDefaultRepetitions));
    if (goal.repetitions < kDefaultRepetitions) {
      sweep.notes.push_back(
          fmt::format("with these delays each repetition of the sweep takes about {:.0f} s, so it runs {} and not {}; "
                      "--repetitions sets the number, and --effort the time",
                      sweep.delay_per_round.count(), goal.repetitions, kDefaultRepetitions));
    }
  }
  return goal;
}

IfExists existing_file_policy(const SweepOptions& options) {
  if ((options.resume || options.overwrite) && !options.out) {
    throw InputError("{} needs --out FILE", options.resume ? "--resume" : "--overwrite");
  }
  const std::string ending = lower_case(std::filesystem::path(options.out.value_or("")).extension().string());
  if (ending == ".csv" || ending == ".md" || ending == ".tex" || ending == ".html") {
    throw InputError(
        "--out: '{}' would hold JSON; name a .json file, and give it to `dmebench report` for other formats",
        *options.out);
  }
  if (options.resume && options.overwrite) throw InputError("give --resume or --overwrite, not both");
  if (options.resume) return IfExists::resume;
  return options.overwrite ? IfExists::overwrite : IfExists::refuse;
}

/// The first rank's part in a sweep.
struct SweepRun {
  OptionText out;
  IfExists if_exists;
  report::TableOptions table;
  bench::Schedule schedule;
  Goal goal;
  Seconds delay_per_round;
  ResultSet results;
  bool stalls_are_findings;
  std::vector<std::string> notes;
  std::string preface;

  Exit operator()(Engine& engine, std::span<const Point> points, Workers& workers) {
    for (const std::string& note : notes) fmt::print(stderr, "dmebench: {}\n", note);
    fmt::print(table.format == report::Format::table && schedule.format.empty() ? stdout : stderr, "{}", preface);
    std::fflush(stdout);
    results.provenance = engine.provenance();
    std::optional<ResultWriter> file;
    if (out) file.emplace(*out, if_exists, results);

    std::string trouble;
    try {
      const std::unique_ptr<bench::Repetitions> repetitions = repetitions_of(engine, points, workers, file);
      bench::run_points(*repetitions, schedule);
      if (file) file->flush();
      if (repetitions->interrupted()) trouble = "interrupted";
    } catch (const std::system_error& error) {
      trouble = error.what();
    }
    if (!workers.empty()) sort_as(points);
    if (!results.records.empty() && schedule.format.empty()) {
      fmt::print("{}", report::format_results({&results, 1}, all_schemas(), table));
    }
    std::fflush(stdout);
    if (trouble.empty()) return std::ranges::any_of(results.records, failed()) ? Exit::property_failed : Exit::fine;
    fmt::print(stderr, "dmebench: {}; the sweep is incomplete{}\n", trouble,
               out ? ", and --resume goes on with it" : "");
    return Exit::incomplete;
  }

  [[nodiscard]] std::unique_ptr<bench::Repetitions> repetitions_of(Engine& engine, std::span<const Point> points,
                                                                   Workers& workers,
                                                                   std::optional<ResultWriter>& file) {
    const auto keep = [this, &file](const Record& record) {
      results.records.push_back(record);
      if (file) file->append(record);
    };
    const auto idle = [&file] {
      if (file) file->flush_if_due();
    };
    if (!workers.empty())
      return std::make_unique<bench::SimulatedRepetitions>(workers, points, goal.repetitions, results.records, keep,
                                                           idle);
    // Waits for added delays make an interval a hundred times dearer than the machine's own messages do.
    const Seconds bound = std::max({kUsualBound, std::min(kDelayedBound, 100 * goal.repetitions * delay_per_round),
                                    kBoundForEachRun * goal.repetitions * static_cast<double>(points.size())});
    const bool pilots = affordable_rounds(goal, delay_per_round) > goal.repetitions + 1;
    return std::make_unique<bench::TimedRepetitions>(engine, points, goal, bound, pilots, results.records, keep);
  }

  /// Workers finish in any order, and the output must not depend on that.
  void sort_as(std::span<const Point> points) {
    std::map<PointKey, std::size_t> places;
    for (const Point& point : points) places.emplace(point.key, places.size() + 1);
    std::ranges::stable_sort(results.records, {}, [&](const Record& record) { return places[record.point]; });
  }

  [[nodiscard]] std::function<bool(const Record&)> failed() const {
    return [this](const Record& record) {
      return record.measurement.status > (stalls_are_findings ? Status::missed : Status::skipped);
    };
  }
};

std::vector<Option> SweepOptions::options() {
  std::vector<Option> all{
      {"-a,--algorithms", "NAMES", "Names from `dmebench list`, with commas between (all)", &algorithms},
      {"-n,--sites", "LIST", "Numbers of sites, such as 2,4,7 (up to the ranks, or the cores, or 16)", &sites},
      {"--engine", "mpi|sim", "Real MPI ranks, or the simulator (mpi)", &engine},
      {"--placement", "pack|spread", "Put a small N on the fewest hosts, or on the most (pack)", &placement},
      {"--seed", "NUMBER", "Seed of the workload and of the jitter (1)", &seed},
      {"--repetitions,--benchmark_repetitions", "COUNT", "Runs of each point (9 on MPI, 1 in the simulator)",
       &repetitions},
      {"--precision", "PERCENT", "Run until the 95% interval is within this (5% on MPI, 2% in the simulator)",
       &precision},
      {"--effort", "NUMBER", "Times the default bound on the work for that (1)", &effort},
      {"--benchmark_min_time", "SECONDS", "Fix each repetition at this time instead", &min_time},
      {"--benchmark_filter", "REGEX", "Run only the points whose names match, such as sites:4/", &filter},
      {"--benchmark_list_tests", "", "Print the points' names, and run nothing", &list_only},
      {"--benchmark_format", "console|json|csv", "Print each repetition as Google Benchmark does, and no table",
       &benchmark_format},
      {"--format", "FORMAT", "table, csv, markdown, latex or json (table)", &format},
      {"--in-message-times", "", "Show delays as multiples of the time of one bare message", &in_message_times},
      {"--out", "FILE", "Save every repetition as it finishes, as Google Benchmark JSON", &out},
      {"--overwrite", "", "Replace the file of --out if it exists", &overwrite},
      {"--resume", "", "Run only what the file of --out lacks", &resume},
  };
  const std::vector<Option> delays = network.options();
  all.insert(all.begin() + 3, delays.begin(), delays.end());
  return all;
}

class SweepCommand final : public Command {
 public:
  explicit SweepCommand(const Family& family) : family_(&family), sweeping_(family.sweeping()) {}

  [[nodiscard]] CommandHelp help() const override {
    return {family_->schema->name, family_->summary, family_->examples};
  }
  std::vector<Option> options() override { return sweeping_->options() + options_.options(); }

  Exit run() override {
    const bool simulated = is_simulated(options_.engine);
    if (!options_.list_only)
      return run_job(simulated, [&](std::optional<int> ranks) { return plan(simulated, ranks); });
    const mpi::Launch launch = mpi::current_launch().value_or(mpi::Launch{});
    for (const Point& point :
         plan(simulated, launch.size > 0 && !simulated ? std::optional(launch.size) : std::nullopt).points) {
      if (launch.rank == 0) fmt::print("{}\n", point.key.name());
    }
    return Exit::fine;
  }

 private:
  [[nodiscard]] Job plan(bool simulated, std::optional<int> ranks) const {
    const report::Format format = report::parse_format(options_.format.value_or("table"));
    const auto placement = static_cast<mpi::Placement>(
        parse_choice(options_.placement.value_or("pack"), "--placement", {"pack", "spread"}));
    const SweepContext context = read_context(options_, simulated, ranks);
    Sweep sweep = sweeping_->run(context);
    if (options_.filter) {
      const auto before = static_cast<double>(sweep.points.size());
      bench::apply_filter(sweep.points, *options_.filter);
      sweep.delay_per_round *= static_cast<double>(sweep.points.size()) / before;
    }
    sweep.settings.insert(context.network.settings().begin(), context.network.settings().end());
    std::ranges::copy(context.network.notes(), std::inserter(sweep.notes, sweep.notes.begin()));
    const Goal goal = read_goal(options_, context, sweep);
    sweep.settings["precision"] = fmt::format("{:g}%", 100 * goal.precision);
    if (options_.effort) sweep.settings["effort"] = fmt::format("{}", goal.effort);
    sweep.settings["seed"] = std::to_string(context.seed);
    if (!simulated) sweep.settings["placement"] = describe(placement);

    const SweepRun run{.out = options_.out,
                       .if_exists = existing_file_policy(options_),
                       .table = {format, options_.in_message_times},
                       .schedule = plan_schedule(options_, simulated),
                       .goal = goal,
                       .delay_per_round = sweep.delay_per_round,
                       .results = {.engine = simulated ? "sim" : "mpi", .settings = sweep.settings},
                       .stalls_are_findings = sweep.stalls_are_findings,
                       .notes = sweep.notes,
                       .preface = sweep.preface};
    const auto check_output = [run] {
      if (run.out) check_result_path(*run.out, run.if_exists, run.results);
    };
    const auto simulate = [goal](Engine& engine, Assignment assignment, const Point& point) {
      return simulate_until_settled(engine, assignment, point, goal);
    };
    return Job{std::move(sweep.points), sweep.settings, placement, check_output, run, simulate};
  }

  const Family* family_;
  std::unique_ptr<Sweeping> sweeping_;
  SweepOptions options_;
};

}  // namespace

std::unique_ptr<Command> sweep_command(const Family& family) { return std::make_unique<SweepCommand>(family); }

}  // namespace dmebench::cli
