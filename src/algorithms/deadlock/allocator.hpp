// The banker, at site 0. A transaction asks it before each step, and then takes the locks from their sites as usual.
#pragma once

#include "dmebench/deadlock.hpp"

namespace dmebench {

struct Allocator {
  struct Ask {
    Attempt attempt;
    LockStep step;
    /// What it will need after this step.
    LockStep later;
  };
  struct Finished {
    Attempt attempt;
  };
  using Site = DeadlockProtocol<Ask, Finished>;
  static constexpr SiteId kBanker = 0;

  struct Account {
    LockStep allocation;
    LockStep need;
  };
  struct Claimant {
    Attempt attempt;
    LockMode mode;
  };
  std::map<Attempt, Account> accounts;
  std::map<ResourceId, std::map<Attempt, LockMode>> owners;
  std::vector<Ask> queue;
  /// For each resource, those in the queue that claim it, in the same order.
  std::map<ResourceId, std::vector<Claimant>> lines;

  static void on_step(Site& site, const Attempt& attempt, std::span<const LockStep> remaining) {
    site.send(kBanker, Ask{attempt, remaining.front(), claims_of(remaining.subspan(1))});
  }
  static void on_finish(Site& site, const Attempt& attempt) { site.send(kBanker, Finished{attempt}); }

  void on(Site& site, SiteId /*from*/, const Ask& ask) {
    for_each_claim(ask, [&](const Claim& claim) { lines[claim.resource].push_back({ask.attempt, claim.mode}); });
    if (!serve(site, ask)) queue.push_back(ask);
  }
  void on(Site& site, SiteId /*from*/, const Finished& finished) {
    for (const Claim& claim : accounts[finished.attempt].allocation) {
      owners[claim.resource].erase(finished.attempt);
      if (owners[claim.resource].empty()) owners.erase(claim.resource);
    }
    accounts.erase(finished.attempt);
    for (Ask& ask : std::exchange(queue, {})) {
      if (!serve(site, ask)) queue.push_back(std::move(ask));
    }
  }

  /// Says whether the ask was granted.
  bool serve(Site& site, const Ask& ask) {
    if (would_pass_a_rival(ask) || !rivals(ask.attempt, ask.step).empty() || !safe_after(ask)) return false;
    for_each_claim(ask, [&](const Claim& claim) {
      std::erase_if(lines[claim.resource], [&](const Claimant& claimant) { return claimant.attempt == ask.attempt; });
      if (lines[claim.resource].empty()) lines.erase(claim.resource);
    });
    allocate(ask);
    site.proceed(ask.attempt);
    return true;
  }

  /// One that holds nothing yet may not pass an earlier rival, so nobody starves.
  [[nodiscard]] bool would_pass_a_rival(const Ask& ask) const {
    const auto has_rival_ahead = [&](const Claim& claim) {
      const auto first = std::ranges::find_if(lines.at(claim.resource), [&](const Claimant& claimant) {
        return claimant.attempt == ask.attempt || conflict(claimant.mode, claim.mode);
      });
      return first->attempt != ask.attempt;
    };
    return !accounts.contains(ask.attempt) &&
           (std::ranges::any_of(ask.step, has_rival_ahead) || std::ranges::any_of(ask.later, has_rival_ahead));
  }

  static void for_each_claim(const Ask& ask, auto visit) {
    std::ranges::for_each(ask.step, visit);
    std::ranges::for_each(ask.later, visit);
  }

  void allocate(const Ask& ask) {
    Account& account = accounts[ask.attempt];
    account.need = ask.later;
    for (const Claim& claim : ask.step) {
      account.allocation.push_back(claim);
      owners[claim.resource][ask.attempt] = claim.mode;
    }
  }

  /// Those who must finish before `attempt` can have its claims.
  [[nodiscard]] std::vector<Attempt> rivals(const Attempt& attempt, const LockStep& claims) const {
    std::vector<Attempt> found;
    for (const Claim& claim : claims) {
      const auto held = owners.find(claim.resource);
      if (held == owners.end()) continue;
      for (const auto& [owner, mode] : held->second) {
        if (owner != attempt && conflict(mode, claim.mode)) found.push_back(owner);
      }
    }
    return found;
  }

  /// The state was safe, so an order in which all finish is lost only if someone who must finish before the asker
  /// needs what the asker would now take.
  [[nodiscard]] bool safe_after(const Ask& ask) const {
    std::set<Attempt> seen;
    for (std::vector<Attempt> before = rivals(ask.attempt, ask.later); !before.empty();) {
      const Attempt other = before.back();
      before.pop_back();
      if (!seen.insert(other).second) continue;
      const LockStep& need = accounts.at(other).need;
      const auto clash = [](const Claim& left, const Claim& right) {
        return left.resource == right.resource && conflict(left.mode, right.mode);
      };
      if (std::ranges::find_first_of(need, ask.step, clash) != need.end()) return false;
      const std::vector<Attempt> earlier = rivals(other, need);
      before.insert(before.end(), earlier.begin(), earlier.end());
    }
    return true;
  }
};

}  // namespace dmebench
