#include "engines/mpi/core_rota.hpp"

#include <sched.h>

namespace dmebench {
namespace {

using std::chrono::microseconds;

/// A site keeps the core through a wait this short, so that a critical section lasts as long as was asked.
constexpr Duration kNotWorthPassing = microseconds(25);
/// But not through more than this many in a row, or a site with a short period would keep it for good.
constexpr int kMostWaitsInATurn = 32;
/// One choice in this many takes the next site that has work, or sites that are always due would starve the rest.
constexpr unsigned kChoicesBetweenRounds = 32;
/// Sites that are this late take their turns in order too.
constexpr Duration kOverdue = microseconds(500);
/// After this long with no work on the core, nothing is urgent enough to be worth spinning for.
constexpr Duration kSpinBeforeNap = microseconds(500);
/// An idle core wakes late by up to about this much.
constexpr Duration kWakeEarly = microseconds(300);
/// Between this many sites, a yield finds the right one for less than a futex costs.
constexpr SiteId kFewSites = 2;
constexpr int kYieldsBeforeSleep = 16;

constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

CoreRota::CoreRota(const Doorbells& bells, const Topology& topology, SiteId sites)
    : bells_(&bells), self_(topology.self()), first_(self_), end_(self_ + 1) {
  const auto core = topology.core_of(self_, sites);
  while (first_ > 0 && topology.core_of(first_ - 1, sites) == core) --first_;
  while (end_ < sites && topology.core_of(end_, sites) == core) ++end_;
  Doorbells::Seat& seat = bells.seat(self_);
  seat.has_core = false;
  seat.dismissed = false;
  seat.deadline = kNever;
  seat.waiting_since = kNever;
}

void CoreRota::open(const Doorbells& bells, const Topology& topology, SiteId sites) {
  for (SiteId site = 0; site < sites; ++site) {
    if (site > 0 && topology.core_of(site - 1, sites) == topology.core_of(site, sites)) continue;
    bells.seat(site).has_core = true;
    bells.wake(site);
  }
}

void CoreRota::close(const Doorbells& bells, SiteId sites) {
  for (SiteId site = 0; site < sites; ++site) bells.seat(site).dismissed = true;
  for (SiteId site = 0; site < sites; ++site) bells.wake(site);
}

void CoreRota::await_turn() const {
  const Doorbells::Seat& seat = bells_->seat(self_);
  const auto may_run = [&] { return seat.has_core || seat.dismissed; };
  for (int yields = end_ - first_ <= kFewSites ? kYieldsBeforeSleep : 0; !may_run();) {
    if (yields-- > 0) sched_yield();
    else bells_->sleep(kNever, may_run);
  }
}

/// A deadline that has come goes before mail. Then a site that is not waiting goes first, since others may wait
/// for its answer, and then the one that has waited longest, since most algorithms will let it in next.
CoreRota::Choice CoreRota::choose(Duration now, SiteId except) const {
  Choice choice;
  std::pair best{true, kNever};
  for (SiteId site = self_, left = end_ - first_; left > 0; --left) {
    site = site + 1 == end_ ? first_ : site + 1;
    const Doorbells::Seat& seat = bells_->seat(site);
    const Duration deadline = seat.deadline.load(kRelaxed);
    choice.next_deadline = std::min(choice.next_deadline, deadline);
    if (site == except || (deadline > now && !seat.has_mail())) continue;
    const bool overdue = deadline < now && now - deadline > kOverdue;
    if (overdue || choices_ % kChoicesBetweenRounds == 0) return {site, choice.next_deadline};
    const Duration since = seat.waiting_since.load(kRelaxed);
    const std::pair urgency{deadline > now, since == kNever ? Duration::min() : since};
    if (urgency >= best) continue;
    best = urgency;
    choice.site = site;
  }
  return choice;
}

void CoreRota::wait(const RunClock& clock, Duration deadline, Duration waiting_since) {
  Doorbells::Seat& seat = bells_->seat(self_);
  seat.deadline.store(deadline, kRelaxed);
  seat.waiting_since.store(waiting_since, kRelaxed);
  const bool may_keep_core = waits_this_turn_ < kMostWaitsInATurn;
  if (may_keep_core) ++waits_this_turn_;
  const Duration began = clock.now();
  for (Duration now = began; !seat.dismissed; now = clock.now()) {
    if (may_keep_core && deadline - kNotWorthPassing < now) {
      if (deadline <= now || seat.has_mail()) return;
      continue;
    }
    const Choice choice = choose(now, Doorbells::kNobody);
    if (choice.site != Doorbells::kNobody) {
      ++choices_;
      if (choice.site != self_) pass_to(choice.site);
      return;
    }
    const Duration spare = choice.next_deadline == kNever ? kNever : choice.next_deadline - now - kWakeEarly;
    if (now - began > kSpinBeforeNap && spare > Duration::zero()) nap(spare);
  }
}

void CoreRota::give_way(const RunClock& clock) {
  const Duration now = clock.now();
  const SiteId other = choose(now, self_).site;
  if (other == Doorbells::kNobody) return;
  ++choices_;
  // Counting itself as mail, and as the newest waiter, puts this site at the back.
  Doorbells::Seat& seat = bells_->seat(self_);
  seat.deadline.store(kNever, kRelaxed);
  seat.waiting_since.store(now, kRelaxed);
  ++seat.rung;
  pass_to(other);
  --seat.rung;
}

void CoreRota::pass_to(SiteId site) {
  waits_this_turn_ = 0;
  bells_->seat(self_).has_core.store(false, kRelaxed);
  bells_->seat(site).has_core = true;
  bells_->wake(site);
  await_turn();
}

void CoreRota::nap(Duration length) const {
  for (SiteId site = first_; site < end_; ++site) bells_->seat(site).listener = self_;
  bells_->sleep(length, [&] {
    return bells_->seat(self_).dismissed || choose(Duration::min(), Doorbells::kNobody).site != Doorbells::kNobody;
  });
  for (SiteId site = first_; site < end_; ++site) {
    SiteId mine = self_;  // once dismissed, the others listen for themselves
    bells_->seat(site).listener.compare_exchange_strong(mine, Doorbells::kNobody);
  }
}

}  // namespace dmebench
