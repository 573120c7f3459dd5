// A site enters when every arbiter of its quorum has granted. Quorums intersect, and an arbiter grants one
// request at a time.
#pragma once

#include "dmebench/mutex.hpp"

namespace dmebench {

struct MaekawaRules {
  /// Arbiters ask for a grant back when a better request comes. Without this, three requesters can deadlock.
  static constexpr bool kInquires = true;
  /// A request that loses the head of the queue is told so (Sanders 1987). Without this, they still can.
  static constexpr bool kFailsDisplaced = true;

  /// A Grant tells the requester the arbiter's clock. Only uneven quorums need that, to be fair.
  static constexpr bool kGrantsClock = false;

  static void for_each_arbiter(const Setup& setup, SiteId site, auto visit) {
    for (const SiteId arbiter : setup.quorums[site]) visit(arbiter);
  }
};

template <class Rules>
struct Maekawa {
  struct Request {
    std::uint64_t time;
  };
  struct Grant {
    std::uint64_t time;
  };
  struct Failed {};
  struct Inquire {
    std::uint64_t time;  // of the request that holds the grant
  };
  struct Yield {};
  struct Release {};
  using Site = Protocol<Request, Grant, Failed, Inquire, Yield, Release>;

  struct Queued {
    Stamp request;
    bool failed;
  };

  std::uint64_t clock = 0;
  // As a requester.
  std::optional<Stamp> claim;  // from request() until release()
  SiteSet missing;             // arbiters that have not granted
  SiteSet blocked;             // arbiters that serve a better request first
  SiteSet inquiries;
  // As an arbiter.
  std::optional<Stamp> lock;
  bool inquired = false;
  std::vector<Queued> queue;

  void init(const Site& site) { clock = site.setup().clock_of(site.self()); }

  void request(Site& site) {
    claim = {++clock, site.self()};
    Rules::for_each_arbiter(site.setup(), site.self(), [&](SiteId arbiter) {
      missing.insert(arbiter);
      site.send(arbiter, Request{clock});
    });
  }
  void on(Site& site, SiteId arbiter, Grant grant) {
    clock = std::max(clock, grant.time);
    missing.erase(arbiter);
    blocked.erase(arbiter);
    if (missing.empty()) site.enter();
  }
  void on(Site& site, SiteId arbiter, Failed /*failed*/) {
    blocked.insert(arbiter);
    yield_if_blocked(site);
  }
  void on(Site& site, SiteId arbiter, Inquire inquire) {
    if (!claim || claim->time != inquire.time || missing.empty() || missing.contains(arbiter)) return;
    inquiries.insert(arbiter);
    yield_if_blocked(site);
  }
  void yield_if_blocked(Site& site) {
    if (blocked.empty()) return;
    inquiries.for_each([&](SiteId arbiter) {
      missing.insert(arbiter);
      blocked.insert(arbiter);
      site.send(arbiter, Yield{});
    });
    inquiries.clear();
  }
  void release(Site& site) {
    claim.reset();
    inquiries.clear();
    Rules::for_each_arbiter(site.setup(), site.self(), [&](SiteId arbiter) { site.send(arbiter, Release{}); });
  }

  void on(Site& site, SiteId from, Request theirs) {
    clock = std::max(clock, theirs.time);
    const Stamp request{theirs.time, from};
    Queued& queued = enqueue({request, false});
    if (!lock) {
      grant_next(site);
    } else if constexpr (Rules::kInquires) {
      if (*lock < request || queue.front().request < request) {
        fail(site, queued);
        return;
      }
      if (!std::exchange(inquired, true)) site.send(lock->site, Inquire{lock->time});
      if (Rules::kFailsDisplaced && queue.size() > 1) fail(site, queue[1]);
    }
  }
  void on(Site& site, SiteId /*from*/, Yield /*yield*/) {
    enqueue({lock.value(), true});
    grant_next(site);
  }
  void on(Site& site, SiteId /*from*/, Release /*release*/) { grant_next(site); }
  void grant_next(Site& site) {
    lock.reset();
    inquired = false;
    if (queue.empty()) return;
    lock = queue.front().request;
    queue.erase(queue.begin());
    site.send(lock->site, Grant{Rules::kGrantsClock ? clock : lock->time});
  }
  static void fail(Site& site, Queued& queued) {
    if (!std::exchange(queued.failed, true)) site.send(queued.request.site, Failed{});
  }
  Queued& enqueue(Queued entry) {
    return *queue.insert(std::ranges::upper_bound(queue, entry.request, {}, &Queued::request), entry);
  }

  [[nodiscard]] std::optional<Stamp> stamp() const { return claim; }
  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const { return {"Grant", missing.members()}; }

  /// With no contention: Request, Grant and Release for each arbiter but oneself.
  static Prediction predict(const Demand& demand) {
    if (demand.load != LoadKind::low && demand.requesters.size() > 1) return std::nullopt;
    double others = 0;
    for (const SiteId requester : demand.requesters) {
      Rules::for_each_arbiter(demand.setup, requester, [&](SiteId arbiter) { others += arbiter == requester ? 0 : 1; });
    }
    return 3 * others / demand.askers();
  }
};

}  // namespace dmebench
