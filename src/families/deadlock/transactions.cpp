// A site's processes, each running transactions under strict two-phase locking.
#include "families/deadlock/deadlock_site.hpp"

namespace dmebench::deadlock {

using namespace lock_protocol;

Wait DeadlockSite::first_waiter(ProcessId process) const {
  const Deployment& deployment = *plan_->deployment;
  return {.attempt = {.process = process, .home = deployment.home_of(process), .birth = process},
          .cost = plan_->victim == VictimRule::fewest_locks ? deployment.preloaded_locks(process) : 0};
}

const Transaction* DeadlockSite::find(const Attempt& attempt) const {
  const auto found = processes_.find(attempt.process);
  if (found == processes_.end() || found->second.transaction.waiter.attempt != attempt) return nullptr;
  return &found->second.transaction;
}

DeadlockSite::Process* DeadlockSite::live(const Attempt& attempt) {
  const auto found = processes_.find(attempt.process);
  return found != processes_.end() && found->second.transaction.waiter.attempt == attempt ? &found->second : nullptr;
}

std::vector<const Transaction*> DeadlockSite::waiting() const {
  std::vector<const Transaction*> found;
  for (const auto& [id, process] : processes_) {
    if (process.phase == Phase::waiting) found.push_back(&process.transaction);
  }
  return found;
}

/// False, with the process gone, if it has no more.
bool DeadlockSite::begin_transaction(Process& process) {
  const Workload& workload = plan_->workload();
  Attempt& attempt = process.transaction.waiter.attempt;
  std::optional<LockSteps> steps = workload.script(attempt.process, process.commits, plan_->seed);
  if (!steps) {
    processes_.erase(ProcessId{attempt.process});
    return false;
  }
  process.steps = plan_->method->arrange != nullptr ? plan_->method->arrange(*steps) : std::move(*steps);
  process.transaction.restarts = 0;
  // A process that falls behind grows old beside the others, and so stops being chosen as victim.
  if (!workload.from_file()) attempt.birth = (process.commits * workload.processes) + attempt.process;
  return true;
}

void DeadlockSite::advance(Process& process) {
  while (true) {
    if (plan_->workload().kind == WorkloadKind::schedule) {
      process.phase = Phase::ready;
      if (process.turns == 0) return;
      --process.turns;
    }
    if (process.next_step < process.steps.size()) break;
    end_attempt(process, LogEntry::Kind::committed);
    ++process.commits;
    if (!begin_transaction(process)) return;
  }
  if (!plan_->method->admits_steps) return issue_step(process);
  process.phase = Phase::asking;
  method_->on_step(process.transaction.waiter.attempt, std::span(process.steps).subspan(process.next_step));
}

void DeadlockSite::issue_step(Process& process) {
  Transaction& own = process.transaction;
  const LockStep& step = process.steps[process.next_step++];
  process.phase = Phase::waiting;
  ++own.waiter.wait;
  // Restarts count as locks, or a short transaction could lose for ever.
  if (plan_->victim == VictimRule::fewest_locks)
    own.waiter.cost = static_cast<std::uint32_t>(own.held.size()) + own.restarts;
  for (const Claim& claim : step) {
    own.pending.insert(claim.resource);
    send(site_of(claim.resource), Request{own.waiter, claim, static_cast<std::uint32_t>(step.size())});
  }
  method_->on_wait(own);
}

void DeadlockSite::on(const Proceed& proceed) {
  Process* process = live(proceed.attempt);
  if (process != nullptr && process->phase == Phase::asking) issue_step(*process);
}

void DeadlockSite::on(const Grant& grant) {
  Process* process = live(grant.waiter.attempt);
  // Whatever ended that wait also sent a release.
  if (process == nullptr || process->phase != Phase::waiting || process->transaction.waiter != grant.waiter) return;
  Transaction& own = process->transaction;
  own.pending.erase(grant.claim.resource);
  if (grant.claim.mode != LockMode::message) own.held.push_back(grant.claim.resource);
  const bool needs_all = plan_->workload().model == WaitModel::all;
  if (needs_all && !own.pending.empty()) return;

  end_wait(*process);
  if (plan_->workload().kind == WorkloadKind::schedule) return advance(*process);
  const bool several = needs_all && process->next_step > 0;
  work(*process, several ? static_cast<std::uint32_t>(process->steps[process->next_step - 1].size()) : 1);
}

void DeadlockSite::work(Process& process, std::uint32_t locks) {
  process.phase = Phase::working;
  outbox_->set_timer({Timer::Kind::work, process.transaction.waiter, locks});
}

void DeadlockSite::end_wait(Process& process) {
  Transaction& own = process.transaction;
  process.phase = Phase::ready;
  for (const ResourceId resource : std::exchange(own.pending, {})) {
    send(site_of(resource), Release{own.waiter.attempt, resource});
  }
  method_->on_wait_end(own.waiter);
}

void DeadlockSite::end_attempt(Process& process, LogEntry::Kind outcome) {
  Transaction& own = process.transaction;
  record(outcome, {own.waiter, {}});
  if (process.phase == Phase::waiting) end_wait(process);
  for (const ResourceId resource : std::exchange(own.held, {})) {
    send(site_of(resource), Release{own.waiter.attempt, resource});
  }
  const Attempt ended = own.waiter.attempt;
  ++own.waiter.attempt.number;
  process.next_step = 0;
  method_->on_finish(ended);
}

void DeadlockSite::on(const Abort& abort) {
  Process* process = live(abort.victim.attempt);
  if (process != nullptr && process->phase == Phase::waiting && process->transaction.waiter == abort.victim) {
    give_way(*process);
  }
}

void DeadlockSite::on(const Preempt& preempt) {
  if (Process* process = live(preempt.victim)) give_way(*process);
}

/// Work stops here, at the home site, and only then do the releases go out.
void DeadlockSite::give_way(Process& process) {
  Transaction& own = process.transaction;
  end_attempt(process, LogEntry::Kind::aborted);
  if (!plan_->restarts) {
    processes_.erase(ProcessId{own.waiter.attempt.process});
    return;
  }
  process.phase = Phase::resting;
  outbox_->set_timer({Timer::Kind::rest, own.waiter, ++own.restarts});
}

void DeadlockSite::remind(const Wait& waiter, std::uint32_t periods) {
  outbox_->set_timer({Timer::Kind::reminder, waiter, periods});
}

bool DeadlockSite::awaits(const Timer& timer) const {
  const auto found = processes_.find(timer.waiter.attempt.process);
  if (found == processes_.end() || found->second.transaction.waiter != timer.waiter) return false;
  return timer.kind != Timer::Kind::reminder || found->second.phase == Phase::waiting;
}

void DeadlockSite::ring(const Timer& timer) {
  if (!awaits(timer)) return;
  if (timer.kind == Timer::Kind::reminder) method_->on_reminder(timer.waiter);
  else advance(*live(timer.waiter.attempt));
  settle();
}

void DeadlockSite::take_turn(ProcessId process) {
  const auto found = processes_.find(process);
  if (found == processes_.end()) return;
  ++found->second.turns;
  if (found->second.phase == Phase::ready) advance(found->second);
  settle();
}

}  // namespace dmebench::deadlock
