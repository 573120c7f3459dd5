#include "families/deadlock/check/deadlock_model.hpp"

#include "families/deadlock/case_files.hpp"
#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/check/stepped_deadlock.hpp"
#include "families/deadlock/schedule_file.hpp"

namespace dmebench::deadlock {
namespace {

enum Fact : check::Flags { kUnfinished = 1, kResolved = 2, kPhantom = 4, kSecondVictim = 8, kConflict = 16 };

constexpr int kIndexBits = 24;
std::uint32_t code_of(SteppedDeadlock::Move move) {
  return (static_cast<std::uint32_t>(move.kind) << kIndexBits) | move.index;
}
SteppedDeadlock::Move move_of(std::uint32_t code) {
  return {static_cast<SteppedDeadlock::Move::Kind>(code >> kIndexBits), code % (1U << kIndexBits)};
}

/// The oracle must see the events of all sites in their true order, so the search is given them as one.
class DeadlockModel final : public check::CheckModel {
 public:
  DeadlockModel(const DeadlockCheck& check, check::Flags forbidden)
      : check_(&check), forbidden_(forbidden), system_(check.plan) {}

  [[nodiscard]] SiteId sites() const override { return 1; }
  void save(SiteId /*site*/, Writer& writer) const override { system_.save(writer); }
  void load(SiteId /*site*/, Reader& reader) override { system_.load(reader); }

  check::LocalFacts facts(SiteId /*site*/) override {
    const bool detects = check_->plan.method->detects();
    check::LocalFacts facts;
    if (!system_.finished()) facts.view |= kUnfinished;
    if (system_.just_aborted(AbortKind::deadlocked)) facts.view |= kResolved;
    if (detects && system_.just_aborted(AbortKind::phantom)) facts.view |= kPhantom;
    if (detects && check_->lone_cycle && system_.aborts() > 1) facts.view |= kSecondVictim;
    if (system_.unsafe()) facts.view |= kConflict;
    for (const SteppedDeadlock::Move move : system_.moves()) facts.actions.push_back({code_of(move)});
    return facts;
  }

  std::vector<check::Outgoing> act(SiteId /*site*/, std::uint32_t action) override {
    system_.make(move_of(action));
    return {};
  }
  std::vector<check::Outgoing> deliver(SiteId /*site*/, SiteId /*from*/, Bytes /*message*/) override { return {}; }

  [[nodiscard]] check::Judgement judge(check::Views views) const override {
    const auto facts = static_cast<check::Flags>(views.front());
    return {.safe = (facts & forbidden_) == 0, .pending = facts & kUnfinished, .sightings = facts};
  }

 private:
  const DeadlockCheck* check_;
  check::Flags forbidden_;
  SteppedDeadlock system_;
};

check::SearchResult search_forbidding(const DeadlockCheck& check, check::Flags forbidden,
                                      const check::SearchOptions& options) {
  std::optional<DeadlockModel> model;
  try {
    model.emplace(check, forbidden);
  } catch (const std::exception& error) {
    return {.verdict = check::Verdict::failed, .reason = error.what()};
  }
  return check::search(*model, options);
}

std::vector<std::string> tell(const DeadlockCheck& check, const std::vector<check::Step>& steps) {
  if (steps.empty()) return {};
  SteppedDeadlock system(check.plan);
  std::vector<std::string> lines;
  lines.reserve(steps.size());
  for (const check::Step& step : steps) lines.push_back(system.make_and_tell(move_of(*step.action)));
  return lines;
}

std::string failure_of(const check::SearchResult& result, check::Flags forbidden) {
  if (result.verdict == check::Verdict::passed || result.verdict == check::Verdict::incomplete) return "";
  if (result.verdict == check::Verdict::failed) return "it threw: " + result.reason;
  if (result.verdict != check::Verdict::unsafe) return "a deadlock is missed, and some process can never finish";
  if ((result.sightings & forbidden & kPhantom) != 0) return "it aborts a process that was never deadlocked";
  if ((result.sightings & kSecondVictim) != 0) return "one cycle costs two victims";
  return "a lock is granted against one of its holders";
}

}  // namespace

std::vector<DeadlockCheck> small_cases(const DeadlockInfo& method, const DeadlockPlan& rules) {
  const SiteId sites = rules.sites();
  const WaitModel model = method.handles_and ? WaitModel::all : WaitModel::any;
  std::vector<DeadlockCheck> checks;
  const auto add = [&](const std::string& name, bool lone_cycle, Workload workload) {
    if (misfit(method, workload)) return;
    if (rules.resolution == Resolution::preempt && workload.kind == WorkloadKind::graph) return;
    const auto deployment = std::make_shared<Deployment>(std::make_shared<Workload>(std::move(workload)), sites);
    checks.push_back(
        {name,
         {.method = &method, .deployment = deployment, .victim = rules.victim, .resolution = rules.resolution},
         lone_cycle});
  };
  const auto graph = [&](const std::string& rows) {
    return read_graph(input::Table("", "waiter,holder\n" + rows), model);
  };
  const auto schedule = [&](const std::string& rows) {
    return read_schedule("", "process,action,resource\n" + rows, model);
  };
  add("ring", true, make_workload({.kind = WorkloadKind::ring, .model = model}, sites));
  add("behind a cycle", true, graph("b,c\nc,b\na,b\n"));
  add("two cycles", false, graph("a,b\nb,a\na,c\nc,a\n"));
  add("hand-over", true, schedule("A,lock,x\nB,lock,x\nC,lock,y\nC,lock,x\nA,commit\nB,lock,y\n"));
  add("upgrade", true, schedule("A,read,x\nB,read,x\nA,write,x\nB,write,x\n"));
  // The first rows keep A, B and their locks away from site 0, where a controller would see them in order.
  add("no deadlock", true, schedule("Z,lock,z\nZ,commit\nA,lock,x\nB,lock,y\nA,lock,y\nB,commit\nB,lock,x\n"));
  return checks;
}

DeadlockFindings check_deadlock(DeadlockCheck check, const check::SearchOptions& options) {
  check.plan.restarts = false;
  check::Flags forbidden = kPhantom | kSecondVictim | kConflict;
  DeadlockFindings findings{.search = search_forbidding(check, forbidden, options)};
  findings.steps = tell(check, findings.search.counterexample);
  findings.phantom_possible = (findings.search.sightings & kPhantom) != 0;
  if (findings.phantom_possible && check.plan.method->gives_phantoms) {
    forbidden &= ~kPhantom;
    findings.search = search_forbidding(check, forbidden, options);
    if (!failure_of(findings.search, forbidden).empty()) findings.steps = tell(check, findings.search.counterexample);
  }
  findings.deadlock_possible = (findings.search.sightings & kResolved) != 0;
  findings.failure = failure_of(findings.search, forbidden);
  return findings;
}

}  // namespace dmebench::deadlock
