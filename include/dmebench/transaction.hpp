// Transactions, locks and waits, as a deadlock method sees them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench {

/// A process runs one transaction after another at its home site.
using ProcessId = std::uint32_t;
using ResourceId = std::uint32_t;

/// One try at one transaction. A restart is a new attempt of the same age.
struct Attempt {
  ProcessId process = 0;
  std::uint32_t number = 0;
  SiteId home = 0;
  /// A larger value is younger. No two live transactions share one.
  std::uint32_t birth = 0;

  /// "P3#0", in traces.
  [[nodiscard]] std::string text() const { return 'P' + std::to_string(process) + '#' + std::to_string(number); }
  friend auto operator<=>(const Attempt&, const Attempt&) = default;
};

/// One wait of one attempt, for one lock or several.
struct Wait {
  Attempt attempt;
  /// Rises with each wait of the process. It is 0 for a wait that stood before the run began, as in a --graph.
  std::uint32_t wait = 0;
  /// What --victim says that an abort would lose.
  std::uint32_t cost = 0;

  [[nodiscard]] std::string text() const { return attempt.text() + '/' + std::to_string(wait); }
  friend auto operator<=>(const Wait&, const Wait&) = default;
};

/// The order of --victim. Sites that find the same cycle pick the same member by it, so only that one aborts.
inline bool better_victim(const Wait& left, const Wait& right) {
  return std::tie(left.cost, right.attempt.birth) < std::tie(right.cost, left.attempt.birth);
}

enum class LockMode : std::uint8_t {
  exclusive,
  shared,
  /// Waits for the holder to finish, and takes nothing: a receive in the OR model.
  message,
};

inline bool conflict(LockMode left, LockMode right) {
  return left == LockMode::exclusive || right == LockMode::exclusive;
}

struct Claim {
  ResourceId resource = 0;
  LockMode mode = LockMode::exclusive;
};

/// The locks that a transaction asks for at once.
using LockStep = std::vector<Claim>;
using LockSteps = std::vector<LockStep>;

inline LockStep claims_of(std::span<const LockStep> steps) {
  LockStep claims;
  for (const LockStep& step : steps) claims.insert(claims.end(), step.begin(), step.end());
  return claims;
}

/// One claim for each resource, in order of first use. It is exclusive if a later step upgrades the lock.
inline LockStep strongest_claims(std::span<const LockStep> steps) {
  LockStep claims;
  std::map<ResourceId, std::size_t> places;
  for (const Claim& claim : claims_of(steps)) {
    const auto [place, first] = places.try_emplace(claim.resource, claims.size());
    if (first) claims.push_back(claim);
    else if (claim.mode == LockMode::exclusive) claims[place->second] = claim;
  }
  return claims;
}

/// What a home site knows of a transaction.
struct Transaction {
  Wait waiter;
  std::uint32_t restarts = 0;
  /// Asked for, with no grant here yet. The request or its grant may be on its way. An upgrade is in `held` too.
  std::set<ResourceId> pending;
  std::vector<ResourceId> held;
};

/// An edge of the wait-for graph. Only the resource's site knows it.
struct Edge {
  Wait waiter;
  Attempt holder;
  ResourceId resource = 0;

  friend auto operator<=>(const Edge&, const Edge&) = default;
};

/// The edges of one request have changed: it was queued, the lock changed hands, or it left the queue.
struct EdgeChange {
  Wait waiter;
  ResourceId resource = 0;
  /// Whom it waits for now. Empty once it is granted or withdrawn.
  std::vector<Attempt> holders;
  /// Those of them that are new.
  std::vector<Attempt> added;
};

}  // namespace dmebench
