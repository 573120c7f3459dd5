// The locks of one site's resources, with first-come queues.
#pragma once

#include <map>

#include "dmebench/transaction.hpp"

namespace dmebench::deadlock {

struct LockRequest {
  Wait waiter;
  Claim claim;
  /// How many requests make up the wait.
  std::uint32_t of = 1;
};

struct LockTable {
  struct Queued {
    LockRequest request;
    /// The holders that it conflicts with or, if there is none, the exclusive request at the head of the queue.
    std::vector<Attempt> blockers;
  };
  struct Lock {
    std::vector<Attempt> holders;
    LockMode mode = LockMode::exclusive;
    std::vector<Queued> queue;
  };
  /// What followed from a request or a release.
  struct Effects {
    std::vector<LockRequest> granted;
    std::vector<EdgeChange> changes;
  };

  /// Only those in use.
  std::map<ResourceId, Lock> locks;

  /// The holders and earlier waiters that the claim conflicts with. It is granted at once if there is none.
  [[nodiscard]] std::vector<Attempt> rivals(const Claim& claim) const;
  Effects request(const LockRequest& request);
  /// Gives up the lock, or the place in its queue.
  Effects release(const Attempt& attempt, ResourceId resource);

  [[nodiscard]] std::span<const Attempt> blockers(const Wait& waiter, ResourceId resource) const;
  [[nodiscard]] std::vector<Edge> edges() const;
};

}  // namespace dmebench::deadlock
