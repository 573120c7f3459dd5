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

constexpr int kDefaultRanks = 16;
constexpr int kDefaultRepetitions = 9;
constexpr std::chrono::duration<double> kDelayBudget = std::chrono::seconds(60);

struct SweepOptions {
  OptionText algorithms;
  OptionText sites;
  OptionText engine;
  NetworkOptions network;
  OptionText placement;
  OptionText seed;
  OptionText repetitions;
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

SweepContext read_context(const SweepOptions& options, bool simulated, std::optional<int> ranks) {
  SweepContext context{.algorithms = options.algorithms.value_or("all"),
                       .simulated = simulated,
                       .network = NetworkChoice(options.network, simulated)};
  context.sites_were_given = options.sites.has_value();
  if (options.sites) context.sites = parse_site_list(*options.sites, "--sites", 1, limits::kSites);
  else if (const auto places = context.network.named_places()) context.sites = {*places};
  else context.sites = default_sites(ranks.value_or(kDefaultRanks));
  context.seed = parse_count(options.seed.value_or("1"), "--seed", 0, std::numeric_limits<std::uint64_t>::max());
  if (options.min_time) {  // Google Benchmark takes a bare number as seconds
    context.min_time =
        parse_duration(*options.min_time + (to_number(*options.min_time) ? "s" : ""), "--benchmark_min_time");
  }
  return context;
}

bench::Schedule plan_schedule(const SweepOptions& options, bool simulated, Sweep& sweep) {
  const double rounds_in_budget = kDelayBudget / std::max(sweep.delay_per_round, kDelayBudget / 100);
  bench::Schedule schedule{.warm_up = !simulated && rounds_in_budget > kDefaultRepetitions,
                           .interleave = !simulated,
                           .terminal = mpi::watched_terminal()};
  if (options.benchmark_format) {
    if (options.format) throw InputError("give --format or --benchmark_format, not both");
    const std::vector<std::string> formats{"console", "json", "csv"};
    schedule.format = formats[parse_choice(*options.benchmark_format, "--benchmark_format", formats)];
  }
  if (options.repetitions) {
    schedule.repetitions =
        static_cast<int>(parse_count(*options.repetitions, "--repetitions", 1, limits::kRepetitions));
  } else if (!simulated) {
    schedule.repetitions = std::clamp(static_cast<int>(rounds_in_budget), 1, kDefaultRepetitions);
    if (schedule.repetitions < kDefaultRepetitions) {
      sweep.notes.push_back(
          fmt::format("with these delays each repetition of the sweep takes about {:.0f} s, so it runs {} and not {}; "
                      "--repetitions "
                      "sets the number",
                      sweep.delay_per_round.count(), schedule.repetitions, kDefaultRepetitions));
    }
  }
  return schedule;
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
  ResultSet results;
  bool stalls_are_findings;
  std::vector<std::string> notes;
  std::string preface;

  Exit operator()(Engine& engine, std::span<const Point> points) {
    for (const std::string& note : notes) fmt::print(stderr, "dmebench: {}\n", note);
    fmt::print(table.format == report::Format::table && schedule.format.empty() ? stdout : stderr, "{}", preface);
    std::fflush(stdout);
    results.provenance = engine.provenance();
    std::optional<ResultWriter> file;
    if (out) file.emplace(*out, if_exists, results);

    std::string trouble;
    try {
      const auto keep = [&](Record record) {
        results.records.push_back(std::move(record));
        if (file) file->append(results.records.back());
      };
      if (!bench::run_points(engine, points, schedule, std::vector(results.records), keep)) trouble = "interrupted";
    } catch (const std::system_error& error) {
      trouble = error.what();
    }
    if (!results.records.empty() && schedule.format.empty()) {
      fmt::print("{}", report::format_results({&results, 1}, all_schemas(), table));
    }
    std::fflush(stdout);
    if (trouble.empty()) return std::ranges::any_of(results.records, failed()) ? Exit::property_failed : Exit::fine;
    fmt::print(stderr, "dmebench: {}; the sweep is incomplete{}\n", trouble,
               out ? ", and --resume goes on with it" : "");
    return Exit::incomplete;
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
      {"-n,--sites", "LIST", "Numbers of sites, such as 2,4,7 (chosen to suit the ranks, or up to 16)", &sites},
      {"--engine", "mpi|sim", "Real MPI ranks, or the simulator (mpi)", &engine},
      {"--placement", "pack|spread", "Put a small N on the fewest hosts, or on the most (pack)", &placement},
      {"--seed", "NUMBER", "Seed of the workload and of the jitter (1)", &seed},
      {"--repetitions,--benchmark_repetitions", "COUNT", "Runs of each point (9 on MPI, 1 in the simulator)",
       &repetitions},
      {"--benchmark_min_time", "SECONDS", "The least time that one repetition runs for", &min_time},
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
    sweep.settings["seed"] = std::to_string(context.seed);
    if (!simulated) sweep.settings["placement"] = describe(placement);

    const SweepRun run{.out = options_.out,
                       .if_exists = existing_file_policy(options_),
                       .table = {format, options_.in_message_times},
                       .schedule = plan_schedule(options_, simulated, sweep),
                       .results = {.engine = simulated ? "sim" : "mpi", .settings = sweep.settings},
                       .stalls_are_findings = sweep.stalls_are_findings,
                       .notes = sweep.notes,
                       .preface = sweep.preface};
    const auto check_output = [run] {
      if (run.out) check_result_path(*run.out, run.if_exists, run.results);
    };
    return Job{std::move(sweep.points), sweep.settings, placement, check_output, run};
  }

  const Family* family_;
  std::unique_ptr<Sweeping> sweeping_;
  SweepOptions options_;
};

}  // namespace

std::unique_ptr<Command> sweep_command(const Family& family) { return std::make_unique<SweepCommand>(family); }

}  // namespace dmebench::cli
