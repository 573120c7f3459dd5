// The locks of one site's resources, with first-come queues. A holder's upgrade goes ahead of those who hold nothing.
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
    /// The other holders that it conflicts with. A shared request that conflicts with none waits for the exclusive
    /// request at the head of the queue, and goes on waiting for that one if an upgrade passes them both.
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

  /// The holders and the waiters ahead that the request would conflict with. It is granted at once if there is none.
  [[nodiscard]] std::vector<Attempt> rivals(const LockRequest& request) const;
  /// If the request is an upgrade, the queued readers that it would pass. It was no rival of theirs before.
  [[nodiscard]] std::vector<Attempt> passed_readers(const LockRequest& request) const;
  Effects request(const LockRequest& request);
  /// Gives up the lock, or the place in its queue.
  Effects release(const Attempt& attempt, ResourceId resource);
  /// Whether anyone else is queued for the lock.
  [[nodiscard]] bool contested(const Attempt& holder, ResourceId resource) const;
  /// Passes the lock to the holder's next attempt, and withdraws any upgrade.
  Effects keep(const Attempt& holder, ResourceId resource);

  [[nodiscard]] std::span<const Attempt> blockers(const Wait& waiter, ResourceId resource) const;
  [[nodiscard]] std::vector<Edge> edges() const;
};

}  // namespace dmebench::deadlock
