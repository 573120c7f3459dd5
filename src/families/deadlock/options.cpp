#include "families/deadlock/options.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/deadlock/case_files.hpp"
#include "families/deadlock/schedule_file.hpp"

namespace dmebench::deadlock {
namespace {

using enum WorkloadKind;

constexpr SiteId kSitesForAFile = 4;
constexpr std::uint32_t kMostLocksEach = 1000;
/// A shorter period would measure only the polling.
constexpr int kDelaysInAPeriod = 4;

/// Whether an option of the built-in workloads shapes this one.
bool shapes(std::string_view option, WorkloadKind kind) {
  if (option == "length") return kind == ring || kind == philosophers;
  if (option == "transactions") return kind == transactions || kind == philosophers || kind == messages;
  if (option == "resources" || option == "skew" || option == "shared" || option == "upgrade")
    return kind == transactions;
  return kind == transactions || kind == messages;
}

double parse_real(const std::string& text, std::string_view what, double most) {
  const std::optional<double> value = to_number(text);
  if (!value || *value < 0 || *value > most)
    throw InputError("{}: '{}' is not a number from 0 to {}", what, text, most);
  return *value;
}

constexpr std::string_view kCrashDetector = "crash-detector";

/// "crash-detector:SITE[@TIME]"
DetectorCrash parse_crash(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::size_t at = text.find('@');
  if (colon == std::string_view::npos || at < colon || lower_case(trim(text.substr(0, colon))) != kCrashDetector) {
    throw InputError("--fault: '{}' is not {}:SITE, the one fault of a deadlock run", text, kCrashDetector);
  }
  return {static_cast<SiteId>(parse_count(text.substr(0, at).substr(colon + 1), "--fault", 0, limits::kSites - 1)),
          at == std::string_view::npos ? Duration{} : parse_duration(text.substr(at + 1), "--fault")};
}

std::string name_of(const DetectorCrash& crash) {
  return fmt::format("{}:{}{}", kCrashDetector, crash.site,
                     crash.at == Duration{} ? "" : '@' + format_duration(crash.at));
}

}  // namespace

Option DeadlockOptions::fault_option() {
  return {"--fault", "KIND",
          "crash-detector:SITE stops one site's detector, and not its locks; @TIME after it sets when", &faults};
}

std::vector<Option> DeadlockOptions::options() {
  return {
      {"--workload", "NAME", "transactions, philosophers, ring or messages", &workload},
      {"--graph", "FILE", "Your own wait-for graph: CSV with waiter,holder[,waiter_site,holder_site]", &graph},
      {"--columns", "ROLE=NAME,...", "The columns of --graph, as in waiter=pid,holder=blocked_by,age=xact_start",
       &columns},
      {"--schedule", "FILE", "Your own schedule: CSV with process,action,resource[,mode], or r1(x) w2(x) c1",
       &schedule},
      {"--model", "and|or", "Whether a wait needs all that it asks for, or any one (and; or for messages)", &model},
      {"--victim", "youngest|fewest-locks", "Which member of a deadlock a detector aborts (youngest)", &victim},
      {"--resolve", "abort|preempt", "Whether a victim starts again, or goes back only to a contested lock (abort)",
       &resolve},
      {"--detect-every", "TIME", "The period of detectors that poll, and the timeout (1ms, or 4 delays if longer)",
       &detect_every},
      {"--transactions", "COUNT", "Fix the transactions that each process commits (as many as --precision takes)",
       &transactions},
      {"--concurrency", "COUNT", "Processes at each site (2)", &concurrency},
      {"--size", "COUNT", "Locks in a transaction, or processes in a group that exchanges messages (4)", &size},
      {"--batch", "COUNT", "Locks, or senders, that one wait is for (2)", &batch},
      {"--resources", "COUNT", "Resources in all (16 for each process)", &resources},
      {"--skew", "NUMBER", "Zipf exponent of the choice of resource; 0 is uniform (0.5)", &skew},
      {"--shared", "SHARE", "The share of locks that are shared, from 0 to 1 (0.25)", &shared},
      {"--upgrade", "SHARE", "The share of shared locks that are upgraded later, from 0 to 1 (0)", &upgrade},
      {"--length", "COUNT", "Processes in the ring, or philosophers (one for each site)", &length},
  };
}

WorkloadShape small_workload(const DeadlockInfo& method) {
  return {.kind = ring,
          .model = method.handles_and ? WaitModel::all : WaitModel::any,
          .transactions = 1,
          .concurrency = 1,
          .size = 3,
          .resources = 4};
}

DeadlockChoice::DeadlockChoice(const DeadlockOptions& options, const OptionText& hold, const WorkloadShape& usual,
                               Duration longest_delay)
    : shape_(usual) {
  read_kind(options);
  read_shape(options);
  base_.victim = static_cast<VictimRule>(
      parse_choice(options.victim.value_or("youngest"), "--victim", {"youngest", "fewest-locks"}));
  base_.resolution =
      static_cast<Resolution>(parse_choice(options.resolve.value_or("abort"), "--resolve", {"abort", "preempt"}));
  if (base_.resolution == Resolution::preempt && options.graph) {
    throw InputError("--resolve preempt: a graph does not say in what order its locks were taken; use a --schedule");
  }
  for (const std::string& list : options.faults) {
    for (const std::string& fault : split(list)) base_.crashes.push_back(parse_crash(fault));
  }
  if (hold) base_.hold = parse_duration(*hold, "--hold");
  const Duration several_delays = std::chrono::ceil<std::chrono::milliseconds>(kDelaysInAPeriod * longest_delay);
  base_.detect_every = options.detect_every ? parse_duration(*options.detect_every, "--detect-every")
                                            : std::max(base_.detect_every, several_delays);
  if (base_.detect_every < std::chrono::microseconds(1)) throw InputError("--detect-every: the least is 1us");

  if (options.graph)
    file_ = std::make_shared<Workload>(read_graph(GraphSource{*options.graph, options.columns}, shape_.model));
  if (const OptionText& path = options.schedule) {
    file_ =
        std::make_shared<Workload>(read_schedule(input::file_name(*path), input::read_text_file(*path), shape_.model));
  }
  base_.restarts = file_ == nullptr || base_.resolution == Resolution::preempt;
}

void DeadlockChoice::read_kind(const DeadlockOptions& options) {
  if (std::ranges::count(std::array{!options.workload, !options.graph, !options.schedule}, false) > 1) {
    throw InputError("give only one of --workload, --graph and --schedule");
  }
  if (options.columns && !options.graph) throw InputError("--columns applies only to --graph");
  if (options.workload) {
    shape_.kind = static_cast<WorkloadKind>(
        parse_choice(*options.workload, "--workload", {"transactions", "philosophers", "ring", "messages"}));
  } else if (options.graph || options.schedule) {
    shape_.kind = options.graph ? graph : schedule;
  }
  const std::string model =
      options.model.value_or(shape_.kind == messages || shape_.model == WaitModel::any ? "or" : "and");
  shape_.model = static_cast<WaitModel>(parse_choice(model, "--model", {"and", "or"}));
  if (shape_.kind == messages && shape_.model == WaitModel::all) {
    throw InputError("--model: the messages workload has OR waits");
  }
  if (shape_.kind == transactions && shape_.model == WaitModel::any) {
    throw InputError("--model: the transactions workload has AND waits; --workload messages has OR waits");
  }
}

void DeadlockChoice::read_shape(const DeadlockOptions& options) {
  const auto given = [&](std::string_view name, const OptionText& text) {
    if (text && !shapes(name, shape_.kind))
      throw InputError("--{} does not apply to the {} workload", name, workload_name());
    return text.has_value();
  };
  const auto read_count = [&](std::string_view name, const OptionText& text, auto& count, std::uint32_t least,
                              std::uint32_t most) {
    if (given(name, text))
      count = static_cast<std::uint32_t>(parse_count(*text, fmt::format("--{}", name), least, most));
  };
  read_count("transactions", options.transactions, shape_.transactions, 1, limits::kLocks);
  read_count("concurrency", options.concurrency, shape_.concurrency, 1, limits::kLocks);
  read_count("size", options.size, shape_.size, shape_.kind == messages ? 2 : 1, kMostLocksEach);
  read_count("batch", options.batch, shape_.batch, 1, kMostLocksEach);
  read_count("resources", options.resources, shape_.resources, 1, limits::kResources);
  read_count("length", options.length, shape_.length, 2, limits::kResources);
  if (options.transactions) shape_.endless = false;
  if (given("skew", options.skew)) shape_.skew = parse_real(*options.skew, "--skew", 10);
  if (given("shared", options.shared)) shape_.shared = parse_real(*options.shared, "--shared", 1);
  if (given("upgrade", options.upgrade)) shape_.upgrade = parse_real(*options.upgrade, "--upgrade", 1);
  if (shape_.upgrade > 0 && shape_.shared == 0)
    throw InputError("--upgrade: with --shared 0 there is no lock to upgrade");
}

std::optional<SiteId> DeadlockChoice::file_sites(SiteId most) const {
  if (!file_) return std::nullopt;
  if (!file_->placed.empty()) return file_->sites_needed();
  return static_cast<SiteId>(std::clamp<ProcessId>(file_->processes, 1, std::min(most, kSitesForAFile)));
}

DeadlockPlan DeadlockChoice::plan(SiteId sites) const {
  for (const DetectorCrash& crash : base_.crashes) {
    if (crash.site >= sites) {
      throw InputError("--fault: there is no site {} among {}; sites are numbered from 0", crash.site, sites);
    }
  }
  DeadlockPlan plan = base_;
  plan.deployment =
      std::make_shared<Deployment>(file_ ? file_ : std::make_shared<Workload>(make_workload(shape_, sites)), sites);
  return plan;
}

Settings DeadlockChoice::settings() const {
  Settings shape{{"transactions", std::to_string(shape_.transactions)},
                 {"concurrency", std::to_string(shape_.concurrency)},
                 {"size", std::to_string(shape_.size)},
                 {"batch", std::to_string(shape_.batch)},
                 {"resources", shape_.resources ? std::to_string(*shape_.resources) : "auto"},
                 {"skew", fmt::format("{}", shape_.skew)},
                 {"shared", fmt::format("{}", shape_.shared)},
                 {"length", shape_.length ? std::to_string(*shape_.length) : "auto"}};
  std::erase_if(shape, [&](const auto& setting) { return !shapes(setting.first, shape_.kind); });
  if (shape_.endless) shape.erase("transactions");
  Settings settings{{"model", shape_.model == WaitModel::all ? "and" : "or"},
                    {"victim", base_.victim == VictimRule::youngest ? "youngest" : "fewest-locks"},
                    {"detect-every", format_duration(base_.detect_every)}};
  if (shape_.kind != schedule) settings["hold"] = format_duration(base_.hold);
  // Absent unless they are in use, so that runs from before they existed can still be compared.
  if (shape_.upgrade > 0) settings["upgrade"] = fmt::format("{}", shape_.upgrade);
  if (base_.resolution == Resolution::preempt) settings["resolve"] = "preempt";
  for (const DetectorCrash& crash : base_.crashes) {
    settings["fault"] += (&crash == base_.crashes.data() ? "" : ",") + name_of(crash);
  }
  if (file_) settings[workload_name()] = file_->setting;
  settings.merge(shape);
  return settings;
}

}  // namespace dmebench::deadlock
