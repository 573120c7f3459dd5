#include "families/deadlock/lock_table.hpp"

#include <algorithm>

namespace dmebench::deadlock {
namespace {

using Lock = LockTable::Lock;

constexpr auto kAttemptOf = [](const LockTable::Queued& queued) -> const Attempt& {
  return queued.request.waiter.attempt;
};

bool holds(const Lock& lock, const Attempt& attempt) {
  return std::ranges::find(lock.holders, attempt) != lock.holders.end();
}

bool held_against(const Lock& lock, const LockRequest& request) {
  if (lock.holders.empty() || !conflict(lock.mode, request.claim.mode)) return false;
  return lock.holders.size() > 1 || lock.holders.front() != request.waiter.attempt;
}

std::vector<Attempt> holders_against(const Lock& lock, const LockRequest& request) {
  std::vector<Attempt> holders = held_against(lock, request) ? lock.holders : std::vector<Attempt>();
  std::erase(holders, request.waiter.attempt);
  return holders;
}

/// Only an exclusive request can be an upgrade, which spares a crowd of readers the search.
bool is_upgrade(const Lock& lock, const LockRequest& request) {
  return request.claim.mode == LockMode::exclusive && holds(lock, request.waiter.attempt);
}

void grant(Lock& lock, const LockRequest& request, LockTable::Effects& effects) {
  effects.granted.push_back(request);
  if (request.claim.mode == LockMode::message) return;
  if (!is_upgrade(lock, request)) lock.holders.push_back(request.waiter.attempt);
  lock.mode = request.claim.mode;
}

/// Detectors rely on an edge lasting until one of its ends is granted or gone, so an upgrade takes none away.
void redirect(const Lock& lock, LockTable::Queued& queued, LockTable::Effects& effects) {
  std::vector<Attempt> blockers = holders_against(lock, queued.request);
  if (queued.request.claim.mode == LockMode::shared) {
    for (const Attempt& before : queued.blockers) {
      if (std::ranges::find(lock.queue, before, kAttemptOf) != lock.queue.end()) blockers.push_back(before);
    }
  }
  if (blockers.empty()) blockers = {kAttemptOf(lock.queue.front())};
  if (blockers == queued.blockers) return;
  std::vector<Attempt> added = blockers;
  std::erase_if(added, [&](const Attempt& each) { return std::ranges::count(queued.blockers, each) > 0; });
  effects.changes.push_back({queued.request.waiter, queued.request.claim.resource, blockers, std::move(added)});
  queued.blockers = std::move(blockers);
}

void withdraw(Lock& lock, const Attempt& attempt, LockTable::Effects& effects) {
  const auto own = std::ranges::find(lock.queue, attempt, kAttemptOf);
  if (own == lock.queue.end()) return;
  effects.changes.push_back({own->request.waiter, own->request.claim.resource, {}, {}});
  lock.queue.erase(own);
}

void serve_queue(Lock& lock, LockTable::Effects& effects) {
  auto head = lock.queue.begin();
  for (; head != lock.queue.end() && !held_against(lock, head->request); ++head) {
    grant(lock, head->request, effects);
    effects.changes.push_back({head->request.waiter, head->request.claim.resource, {}, {}});
  }
  lock.queue.erase(lock.queue.begin(), head);
  for (LockTable::Queued& queued : lock.queue) redirect(lock, queued, effects);
}

}  // namespace

std::vector<Attempt> LockTable::rivals(const LockRequest& request) const {
  const auto found = locks.find(request.claim.resource);
  if (found == locks.end()) return {};
  const Lock& lock = found->second;
  std::vector<Attempt> rivals = holders_against(lock, request);
  if (is_upgrade(lock, request)) return rivals;
  const bool has_holders = !rivals.empty();
  for (const Queued& queued : lock.queue) {
    if (has_holders && is_upgrade(lock, queued.request)) continue;
    if (conflict(queued.request.claim.mode, request.claim.mode)) rivals.push_back(kAttemptOf(queued));
  }
  return rivals;
}

std::vector<Attempt> LockTable::passed_readers(const LockRequest& request) const {
  const auto found = locks.find(request.claim.resource);
  if (found == locks.end() || !is_upgrade(found->second, request)) return {};
  std::vector<Attempt> readers;
  for (const Queued& queued : found->second.queue) {
    if (queued.request.claim.mode == LockMode::shared) readers.push_back(kAttemptOf(queued));
  }
  return readers;
}

LockTable::Effects LockTable::request(const LockRequest& request) {
  Effects effects;
  const auto found = locks.try_emplace(request.claim.resource).first;
  Lock& lock = found->second;
  if (is_upgrade(lock, request)) {
    const auto upgrades = [&](const Queued& queued) { return is_upgrade(lock, queued.request); };
    if (held_against(lock, request)) lock.queue.insert(std::ranges::find_if_not(lock.queue, upgrades), {request, {}});
    else grant(lock, request, effects);
    serve_queue(lock, effects);
  } else if (lock.queue.empty() && !held_against(lock, request)) {
    grant(lock, request, effects);
  } else {
    redirect(lock, lock.queue.emplace_back(Queued{request, {}}), effects);
  }
  if (lock.holders.empty()) locks.erase(found);
  return effects;
}

LockTable::Effects LockTable::release(const Attempt& attempt, ResourceId resource) {
  Effects effects;
  const auto found = locks.find(resource);
  if (found == locks.end()) return effects;  // a receive that was answered before it was withdrawn
  Lock& lock = found->second;
  std::erase(lock.holders, attempt);
  withdraw(lock, attempt, effects);
  serve_queue(lock, effects);
  if (lock.holders.empty()) locks.erase(found);
  return effects;
}

bool LockTable::contested(const Attempt& holder, ResourceId resource) const {
  return std::ranges::any_of(locks.at(resource).queue,
                             [&](const Queued& queued) { return kAttemptOf(queued) != holder; });
}

LockTable::Effects LockTable::keep(const Attempt& holder, ResourceId resource) {
  Effects effects;
  Lock& lock = locks.at(resource);
  withdraw(lock, holder, effects);
  ++std::ranges::find(lock.holders, holder)->number;
  serve_queue(lock, effects);
  return effects;
}

std::span<const Attempt> LockTable::blockers(const Wait& waiter, ResourceId resource) const {
  const auto found = locks.find(resource);
  if (found == locks.end()) return {};
  for (const Queued& queued : found->second.queue) {
    if (queued.request.waiter == waiter) return queued.blockers;
  }
  return {};
}

std::vector<Edge> LockTable::edges() const {
  std::vector<Edge> edges;
  for (const auto& [resource, lock] : locks) {
    for (const Queued& queued : lock.queue) {
      for (const Attempt& blocker : queued.blockers) edges.push_back({queued.request.waiter, blocker, resource});
    }
  }
  return edges;
}

}  // namespace dmebench::deadlock
