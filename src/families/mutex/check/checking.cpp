// `dmebench check`, for mutex algorithms.
#include <algorithm>

#include "base/limits.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/check/mutex_model.hpp"
#include "families/mutex/family.hpp"
#include "families/mutex/setup_options.hpp"
#include "os/interrupt.hpp"
#include "os/output_file.hpp"

namespace dmebench::mutex {
namespace {

constexpr std::string_view kMutexRow = "{:<28} {:>5} {:>12} {:>8}  {:<15} {}\n";

std::string title_of(const MutexInfo& algorithm) {
  return algorithm.name + (algorithm.flaw.empty() ? "" : " (flawed)");
}

void print_row(const MutexCheck& check, const MutexFindings& findings) {
  const check::SearchResult& result = findings.search;
  const std::optional<bool> ordered = findings.timestamp_order;
  const std::string why = result.verdict == check::Verdict::incomplete ? ": " + result.reason : "";
  fmt::print(kMutexRow, title_of(*check.algorithm), check.setup.sites, result.states,
             fmt::format("{:.2f}", result.cpu_seconds), ordered ? (*ordered ? "yes" : "no") : "-",
             (result.verdict == check::Verdict::failed ? "error" : describe(result.verdict)) + why);
  std::fflush(stdout);
}

std::string heading_of(const MutexCheck& check, const MutexFindings& findings) {
  std::string heading = fmt::format("{} on {} sites: {}.", title_of(*check.algorithm), check.setup.sites,  //
                                    findings.failure);
  if (check.search.reorder && check.algorithm->needs_fifo) heading += "\nIt needs FIFO channels, and had none.";
  if (check.algorithm->recovers() && check.crashes > 0 && 2 * check.crashes >= check.setup.sites) {
    heading += "\nIt recovers only while a majority lives.";
  }
  return heading;
}

std::string in_words(const MutexCheck& check, const MutexFindings& findings) {
  std::string text = fmt::format("\n{}\n", heading_of(check, findings));
  const std::size_t steps = findings.search.counterexample.size();
  if (steps > 0) text += "A shortest way there:\n";
  for (std::size_t index = 0; index < steps; ++index) {
    const std::string& effects = findings.effects.at(index);
    text += fmt::format("{:>4}. {}{}{}\n", index + 1, format_step(findings.counterexample.steps[index]),
                        effects.empty() ? "" : ": ", effects);
  }
  return text;
}

class MutexChecking final : public Checking {
 public:
  std::vector<Option> options() override {
    return {
        {"--entries", "K", "The most requests that each site makes (1)", &entries_},
        {"--requesters", "SITES", "Only these sites request, such as 0-2 (all)", &requesters_},
        {"--reorder", "", "Let messages overtake each other on a channel", &reorder_},
        {"--crashes", "K", "Up to K sites crash, at any moments (0)", &crashes_},
        {"--quorums", "SHAPE|FILE", "Maekawa's quorums: auto, grid or a file (auto)", &quorums_},
        {"--tree", "SHAPE|FILE", "Raymond's tree: binary, line, star or a file (binary)", &tree_},
        {"--groups", "G", "Split the sites into G even groups, for `cohort` (2)", &groups_},
        {"--cohort-bound", "K", "The most entries by one group while another waits (32)", &cohort_bound_},
        {"--out", "FILE", "Save the first counterexample as a scenario", &out_},
        {"--overwrite", "", "Replace the --out file if it exists", &overwrite_},
    };
  }

  [[nodiscard]] Exit run(const CheckContext& context) const override {
    const std::vector<MutexCheck> checks = plan(context);
    if (out_) os::check_output_path(*out_, overwrite_);
    os::catch_interrupts();
    fmt::print("Requests by each site: up to {}. Channels: {}.{}\n\n", std::ranges::max(checks.front().entries),
               reorder_ ? "any order" : "FIFO", crashes() > 0 ? fmt::format(" Crashes: up to {}.", crashes()) : "");
    fmt::print(kMutexRow, "algorithm", "sites", "states", "cpu_s", "timestamp order", "result");
    std::string failures;
    std::string scenario;
    bool incomplete = false;
    for (const MutexCheck& check : checks) {
      const MutexFindings findings = check_mutex(check);
      print_row(check, findings);
      if (findings.search.verdict == check::Verdict::incomplete) incomplete = true;
      else if (findings.search.verdict != check::Verdict::passed) failures += in_words(check, findings);
      if (scenario.empty() && !findings.counterexample.steps.empty()) {
        scenario = format_scenario(findings.counterexample, heading_of(check, findings), findings.effects);
      }
      if (incomplete && os::interrupted()) break;
    }
    fmt::print("{}", failures);
    std::fflush(stdout);
    if (incomplete && !os::interrupted()) {
      fmt::print(stderr, "An incomplete search proves nothing. Raise --time-budget or --memory-budget, or lower -n.\n");
    }
    if (out_) save(scenario);
    if (!failures.empty()) return Exit::property_failed;
    return incomplete ? Exit::incomplete : Exit::fine;
  }

 private:
  [[nodiscard]] std::vector<MutexCheck> plan(const CheckContext& context) const {
    const SetupOptions setups(quorums_, tree_, cohort_bound_);
    const std::vector<SiteId> sizes =
        context.sites.empty() ? std::vector{setups.file_sites().value_or(3)} : context.sites;
    parse_count(std::to_string(sizes.front()), "--sites", 1, limits::kCheckedSites);
    const auto groups = static_cast<SiteId>(parse_count(groups_.value_or("2"), "--groups", 1, limits::kCheckedSites));
    check::SearchOptions search_options = context.search;
    search_options.reorder = reorder_;
    std::vector<MutexCheck> checks;
    for (const MutexInfo* algorithm : algorithms(context.algorithms.value_or("all"))) {
      if (algorithm->kind == MutexClass::one_sided) {
        throw InputError("{} sends no messages, so `check` cannot run it", algorithm->name);
      }
      for (const SiteId sites : sizes) {
        Setup setup = setups.make_setup(*algorithm, sites);
        for (SiteId site = 0; site < sites; ++site) setup.groups.push_back(site * std::min(groups, sites) / sites);
        checks.push_back({algorithm, std::move(setup), entries_by_site(sites), search_options, crashes()});
      }
    }
    return checks;
  }

  [[nodiscard]] SiteId crashes() const {
    return static_cast<SiteId>(parse_count(crashes_.value_or("0"), "--crashes", 0, limits::kCheckedSites));
  }

  [[nodiscard]] std::vector<const MutexInfo*> algorithms(const std::string& names) const {
    const bool names_all = std::ranges::count(split(lower_case(names)), "all") > 0;
    return select_mutexes(names_all && crashes() > 0 ? names + ",recovering" : names);
  }

  [[nodiscard]] std::vector<std::uint32_t> entries_by_site(SiteId sites) const {
    const auto most = static_cast<std::uint32_t>(parse_count(entries_.value_or("1"), "--entries", 1, limits::kEntries));
    std::vector<std::uint32_t> entries(sites, requesters_ ? 0 : most);
    if (!requesters_) return entries;
    for (const SiteId site : parse_site_list(*requesters_, "--requesters", 0, sites - 1)) entries[site] = most;
    return entries;
  }

  void save(const std::string& scenario) const {
    if (scenario.empty()) {
      fmt::print(stderr, "There is no counterexample, so {} was not written.\n", *out_);
      return;
    }
    os::write_output_file(*out_, scenario, overwrite_);
    fmt::print(stderr, "Wrote {}. `dmebench trace --scenario` draws it.\n", *out_);
  }

  OptionText entries_, requesters_, quorums_, tree_, groups_, cohort_bound_, crashes_, out_;
  bool reorder_ = false;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Checking> checking() { return std::make_unique<MutexChecking>(); }

}  // namespace dmebench::mutex
