// A site's processes, each running transactions under strict two-phase locking.
#include <algorithm>

#include "families/deadlock/deadlock_site.hpp"

namespace dmebench::deadlock {

using namespace lock_protocol;

namespace {

/// The index of the first step that claims it.
std::uint32_t step_of(const LockSteps& steps, ResourceId resource) {
  const auto claims_it = [&](const LockStep& step) { return std::ranges::count(step, resource, &Claim::resource) > 0; };
  return static_cast<std::uint32_t>(std::ranges::find_if(steps, claims_it) - steps.begin());
}

}  // namespace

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

std::vector<const Transaction*> DeadlockSite::blocked() const {
  std::vector<const Transaction*> found;
  for (const auto& [id, process] : processes_) {
    if (process.phase == Phase::waiting) found.push_back(&process.transaction);
  }
  return found;
}

std::vector<const Transaction*> DeadlockSite::waiting() const {
  std::vector<const Transaction*> found = blocked();
  count_work(found.size());
  return found;
}

/// False, with the process gone, if it has no more.
bool DeadlockSite::begin_transaction(Process& process) {
  const Workload& workload = plan_->workload();
  Attempt& attempt = process.transaction.waiter.attempt;
  std::optional<LockSteps> steps = workload.script(attempt.process, process.commits, plan_->seed);
  if (!steps || winding_down_) {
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

/// Most workloads have none, and a process of a graph may hold too many locks to search.
bool DeadlockSite::is_upgrade(const Transaction& own, ResourceId requested) const {
  return plan_->workload().upgrades && std::ranges::count(own.held, requested) > 0;
}

void DeadlockSite::on(const Grant& grant) {
  Process* process = live(grant.waiter.attempt);
  // Whatever ended that wait also sent a release.
  if (process == nullptr || process->phase != Phase::waiting || process->transaction.waiter != grant.waiter) return;
  Transaction& own = process->transaction;
  own.pending.erase(grant.claim.resource);
  if (grant.claim.mode != LockMode::message && !is_upgrade(own, grant.claim.resource)) {
    own.held.push_back(grant.claim.resource);
  }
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
    // An upgrade is withdrawn with the lock itself.
    if (!is_upgrade(own, resource)) send(site_of(resource), Release{own.waiter.attempt, resource});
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
  if (process == nullptr || process->phase != Phase::waiting || process->transaction.waiter != abort.victim) return;
  // Two victims could take a lock from each other by turns for ever, so one that keeps losing gives up all.
  const std::uint32_t most_preemptions = plan_->restarts ? 3 : 1;
  if (plan_->resolution == Resolution::preempt && process->transaction.restarts < most_preemptions)
    offer_locks(*process);
  else give_way(*process);
}

void DeadlockSite::on(const Preempt& preempt) {
  if (Process* process = live(preempt.victim)) give_way(*process);
}

/// Work stops here, at the home site, and only then do the releases go out.
void DeadlockSite::give_way(Process& process) {
  Transaction& own = process.transaction;
  go_back_to(process, 0);
  end_attempt(process, LogEntry::Kind::aborted);
  if (!plan_->restarts || winding_down_) {
    processes_.erase(ProcessId{own.waiter.attempt.process});
    return;
  }
  rest(process);
}

void DeadlockSite::rest(Process& process) {
  process.phase = Phase::resting;
  outbox_->set_timer({Timer::Kind::rest, process.transaction.waiter, ++process.transaction.restarts});
}

/// The rows of a schedule that are undone come up again at once.
void DeadlockSite::go_back_to(Process& process, std::uint32_t step) const {
  if (step >= process.next_step) return;
  if (plan_->workload().kind == WorkloadKind::schedule) process.turns += process.next_step - step;
  process.next_step = step;
}

void DeadlockSite::release_undone_locks(Process& process, const Attempt& ended) {
  Transaction& own = process.transaction;
  std::erase_if(own.held, [&](ResourceId resource) {
    const bool undone = step_of(process.steps, resource) >= process.next_step;
    if (undone) send(site_of(resource), Release{ended, resource});
    return undone;
  });
}

/// Only a lock's site knows whether it is contested. The victim goes on as a new attempt, so every edge into the old
/// one ends just as after an abort, and no detector has to know the difference.
void DeadlockSite::offer_locks(Process& process) {
  Transaction& own = process.transaction;
  const Attempt ended = own.waiter.attempt;
  record(LogEntry::Kind::aborted, {own.waiter, {}});
  end_wait(process);
  go_back_to(process, process.next_step - 1);
  release_undone_locks(process, ended);
  for (const ResourceId resource : own.held) send(site_of(resource), Offer{ended, resource});
  process.answers_due = static_cast<std::uint32_t>(own.held.size());
  process.phase = Phase::yielding;
  ++own.waiter.attempt.number;
  method_->on_finish(ended);
  if (process.answers_due == 0) rest(process);
}

void DeadlockSite::on(const Answer& answer) {
  Process& process = processes_.at(answer.attempt.process);
  std::vector<ResourceId>& held = process.transaction.held;
  if (answer.taken) {
    std::erase(held, answer.resource);
    go_back_to(process, step_of(process.steps, answer.resource));
  }
  if (--process.answers_due > 0) return;
  release_undone_locks(process, answer.attempt);
  for (const ResourceId resource : held) send(site_of(resource), Keep{answer.attempt, resource});
  rest(process);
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
