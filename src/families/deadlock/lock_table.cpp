#include "families/deadlock/lock_table.hpp"

#include <algorithm>

namespace dmebench::deadlock {
namespace {

using Lock = LockTable::Lock;

bool held_against(const Lock& lock, LockMode mode) { return !lock.holders.empty() && conflict(lock.mode, mode); }

void grant(Lock& lock, const LockRequest& request, LockTable::Effects& effects) {
  effects.granted.push_back(request);
  if (request.claim.mode == LockMode::message) return;
  lock.holders.push_back(request.waiter.attempt);
  lock.mode = request.claim.mode;
}

void redirect(const Lock& lock, LockTable::Queued& queued, LockTable::Effects& effects) {
  std::vector<Attempt> blockers = held_against(lock, queued.request.claim.mode)
                                      ? lock.holders
                                      : std::vector{lock.queue.front().request.waiter.attempt};
  if (blockers == queued.blockers) return;
  std::vector<Attempt> added = blockers;
  std::erase_if(added, [&](const Attempt& each) { return std::ranges::count(queued.blockers, each) > 0; });
  effects.changes.push_back({queued.request.waiter, queued.request.claim.resource, blockers, std::move(added)});
  queued.blockers = std::move(blockers);
}

}  // namespace

std::vector<Attempt> LockTable::rivals(const Claim& claim) const {
  const auto found = locks.find(claim.resource);
  if (found == locks.end()) return {};
  const Lock& lock = found->second;
  std::vector<Attempt> rivals = held_against(lock, claim.mode) ? lock.holders : std::vector<Attempt>();
  for (const Queued& queued : lock.queue) {
    if (conflict(queued.request.claim.mode, claim.mode)) rivals.push_back(queued.request.waiter.attempt);
  }
  return rivals;
}

LockTable::Effects LockTable::request(const LockRequest& request) {
  Effects effects;
  const auto found = locks.try_emplace(request.claim.resource).first;
  Lock& lock = found->second;
  if (lock.queue.empty() && !held_against(lock, request.claim.mode)) grant(lock, request, effects);
  else redirect(lock, lock.queue.emplace_back(Queued{request, {}}), effects);
  if (lock.holders.empty()) locks.erase(found);
  return effects;
}

LockTable::Effects LockTable::release(const Attempt& attempt, ResourceId resource) {
  Effects effects;
  const auto found = locks.find(resource);
  if (found == locks.end()) return effects;  // a receive that was answered before it was withdrawn
  Lock& lock = found->second;
  std::erase(lock.holders, attempt);
  const auto own =
      std::ranges::find(lock.queue, attempt, [](const Queued& each) { return each.request.waiter.attempt; });
  if (own != lock.queue.end()) {
    effects.changes.push_back({own->request.waiter, resource, {}, {}});
    lock.queue.erase(own);
  }

  auto head = lock.queue.begin();
  for (; head != lock.queue.end() && !held_against(lock, head->request.claim.mode); ++head) {
    grant(lock, head->request, effects);
    effects.changes.push_back({head->request.waiter, resource, {}, {}});
  }
  lock.queue.erase(lock.queue.begin(), head);
  for (Queued& queued : lock.queue) redirect(lock, queued, effects);
  if (lock.holders.empty()) locks.erase(found);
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
