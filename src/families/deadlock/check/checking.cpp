// `dmebench check`, for deadlock methods.
#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/check/deadlock_model.hpp"
#include "families/deadlock/family.hpp"
#include "families/deadlock/options.hpp"
#include "os/interrupt.hpp"
#include "report/escape.hpp"

namespace dmebench::deadlock {
namespace {

constexpr std::string_view kDetectorRow = "{:<28} {:<15} {:>5} {:>9} {:>7}  {:<9} {:<8} {}\n";

std::vector<DeadlockCheck> plan_checks(const std::string& names, SiteId sites, const DeadlockOptions& options) {
  const std::vector<const DeadlockInfo*> methods = named_deadlock_methods(names);
  const DeadlockChoice choice(options, {}, small_workload(*methods.front()));
  DeadlockPlan plan = choice.plan(sites);
  std::vector<DeadlockCheck> checks;
  if (!options.workload && !options.graph && !options.schedule && !options.length && !options.model) {
    for (const DeadlockInfo* method : methods) {
      std::ranges::move(small_cases(*method, plan), std::back_inserter(checks));
    }
    return checks;
  }
  if (plan.workload().locks > limits::kCheckedLocks) {
    throw InputError("the case takes {} locks, and the limit for `check` is {}", plan.workload().locks,
                     limits::kCheckedLocks);
  }
  const MethodChoice chosen = select_deadlock_methods(names, plan.workload());
  for (const std::string& note : chosen.notes) fmt::print(stderr, "dmebench: {}\n", note);
  for (const DeadlockInfo* method : chosen.methods) {
    plan.method = method;
    checks.push_back({choice.workload_name(), plan, plan.workload().kind == WorkloadKind::ring});
  }
  return checks;
}

void print_row(const DeadlockCheck& check, const DeadlockFindings& findings) {
  const check::SearchResult& result = findings.search;
  const auto possible = [&](bool seen) {
    return seen ? "possible" : result.verdict == check::Verdict::passed ? "never" : "-";
  };
  std::string verdict = describe(result.verdict);
  if (result.verdict == check::Verdict::incomplete) verdict += ": " + result.reason;
  else if (result.verdict == check::Verdict::failed) verdict = "error";
  else if (result.verdict == check::Verdict::deadlock || result.verdict == check::Verdict::stuck) verdict = "missed";
  fmt::print(kDetectorRow, check.plan.method->name, check.name, check.plan.sites(), result.states,
             fmt::format("{:.2f}", result.cpu_seconds), possible(findings.deadlock_possible),
             check.plan.method->detects() ? possible(findings.phantom_possible) : "-", verdict);
  std::fflush(stdout);
}

std::string in_words(const DeadlockCheck& check, const DeadlockFindings& findings) {
  if (findings.failure.empty() && !findings.phantom_possible) return "";
  std::string text = fmt::format("\n{} on {} sites, {}: {}.\n", check.plan.method->name, check.plan.sites(), check.name,
                                 findings.failure.empty() ? "a phantom, as is its nature" : findings.failure);
  if (!findings.steps.empty()) text += "A shortest way there:\n";
  else if (findings.search.verdict != check::Verdict::failed) text += "That is so before any step is taken.\n";
  for (std::size_t index = 0; index < findings.steps.size(); ++index) {
    text += fmt::format("{:>4}. {}\n", index + 1, report::printable(findings.steps[index]));
  }
  return text;
}

class DeadlockChecking final : public Checking {
 public:
  std::vector<Option> options() override { return workload_.options(); }

  /// Checks the built-in cases, or the one that the options give.
  [[nodiscard]] Exit run(const CheckContext& context) const override {
    std::vector<DeadlockCheck> checks;
    for (const SiteId sites : context.sites.empty() ? std::vector{3} : context.sites) {
      std::ranges::move(plan_checks(*context.algorithms, sites, workload_), std::back_inserter(checks));
    }
    os::catch_interrupts();
    fmt::print(kDetectorRow, "algorithm", "case", "sites", "states", "cpu_s", "deadlock", "phantom", "result");
    std::string counterexamples;
    bool failed = false;
    bool incomplete = false;
    for (const DeadlockCheck& check : checks) {
      const DeadlockFindings findings = check_deadlock(check, context.search);
      print_row(check, findings);
      counterexamples += in_words(check, findings);
      failed = failed || !findings.failure.empty();
      incomplete = incomplete || findings.search.verdict == check::Verdict::incomplete;
      if (incomplete && os::interrupted()) break;
    }
    fmt::print("{}", counterexamples);
    if (failed) return Exit::property_failed;
    return incomplete ? Exit::incomplete : Exit::fine;
  }

 private:
  DeadlockOptions workload_;
};

}  // namespace

std::unique_ptr<Checking> checking() { return std::make_unique<DeadlockChecking>(); }

}  // namespace dmebench::deadlock
