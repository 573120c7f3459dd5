#include "engines/mpi/core_scheduler.hpp"

#include <sched.h>

#include <algorithm>

namespace dmebench::mpi {
namespace {

using namespace std::chrono_literals;

/// A site keeps the core through a wait this short, so that a critical section lasts as long as was asked.
constexpr Duration kNotWorthPassing = 25us;
/// But not through more than this many in a row, or a site with a short period would keep it for good.
constexpr int kMostWaitsInATurn = 32;
/// One choice in this many takes the next site that has work, or sites that are always due would starve the rest.
constexpr unsigned kChoicesBetweenRounds = 32;
/// Sites that are this late take their turns in order too.
constexpr Duration kOverdue = 500us;
/// After this long with no work on the core, nothing is urgent enough to be worth spinning for.
constexpr Duration kSpinBeforeNap = 500us;
/// An idle core wakes late by up to about this much.
constexpr Duration kWakeEarly = 300us;
/// Among this many sites, a yield finds the right one for less than a futex costs, and mail that waits is never much.
constexpr std::size_t kFewSites = 4;
/// A site that has only listened in this many turns will likely only listen again, and its mail can wait this long.
constexpr int kSilentTurns = 4;
constexpr Duration kListenerDelay = 10us;
constexpr int kYieldsBeforeSleep = 16;

constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

CoreScheduler::CoreScheduler(const Doorbells& bells, const Topology& topology, SiteId sites)
    : bells_(&bells), self_(topology.self()) {
  for (SiteId step = 1; step <= sites; ++step) {
    const SiteId site = (self_ + step) % sites;
    if (topology.cpu_of(site) == topology.cpu_of(self_)) members_.push_back(site);
  }
  Doorbells::Seat& seat = bells.seat(self_);
  seat.has_core = false;
  seat.dismissed = false;
  seat.silent_turns = 0;
  seat.deadline = kNever;
  seat.waiting_since = kNever;
}

void CoreScheduler::open(const Doorbells& bells, const Topology& topology, SiteId sites) {
  for (SiteId site = 0; site < sites; ++site) {
    if (topology.cpu_of(site) != site) continue;
    bells.seat(site).has_core = true;
    bells.wake(site);
  }
}

void CoreScheduler::close(const Doorbells& bells, SiteId sites) {
  for (SiteId site = 0; site < sites; ++site) bells.seat(site).dismissed = true;
  for (SiteId site = 0; site < sites; ++site) bells.wake(site);
}

void CoreScheduler::await_turn() const {
  const Doorbells::Seat& seat = bells_->seat(self_);
  const auto may_run = [&] { return seat.has_core || seat.dismissed; };
  for (int yields = members_.size() <= kFewSites ? kYieldsBeforeSleep : 0; !may_run();) {
    if (yields-- > 0) sched_yield();
    else bells_->sleep(kNever, may_run);
  }
}

/// A deadline that has come goes before mail. Then a site that is not waiting goes first, since others may wait
/// for its answer, and then the one that has waited longest, since most algorithms will let it in next.
CoreScheduler::Choice CoreScheduler::choose(Duration now, SiteId except) const {
  Choice choice;
  std::pair best{true, kNever};
  for (const SiteId site : members_) {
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

/// All members must break a tie alike, or they would pass the core round for ever.
SiteId CoreScheduler::longest_waiter() const {
  return std::ranges::min(
      members_, {}, [&](SiteId site) { return std::pair(bells_->seat(site).waiting_since.load(kRelaxed), site); });
}

/// Says whether the site's mail is not worth taking the core from the one that is about to enter.
bool CoreScheduler::only_listens(SiteId site, Duration now) const {
  const Doorbells::Seat& seat = bells_->seat(site);
  return members_.size() <= kFewSites && seat.silent_turns.load(kRelaxed) == kSilentTurns &&
         seat.waiting_since.load(kRelaxed) != kNever && seat.deadline.load(kRelaxed) > now;
}

void CoreScheduler::publish(const Needs& needs) {
  Doorbells::Seat& seat = bells_->seat(self_);
  seat.deadline.store(needs.deadline, kRelaxed);
  seat.waiting_since.store(needs.waiting_since, kRelaxed);
  if (seat.out_of_turn.load(kRelaxed)) {
    const int silent_turns =
        needs.sent == last_.sent ? std::min(seat.silent_turns.load(kRelaxed) + 1, kSilentTurns) : 0;
    seat.silent_turns.store(silent_turns, kRelaxed);
    seat.out_of_turn.store(false, kRelaxed);
  }
  last_ = needs;
}

void CoreScheduler::wait(const RunClock& clock, const Needs& needs) {
  const bool just_asked = needs.waiting_since != kNever && needs.waiting_since != last_.waiting_since;
  publish(needs);
  const bool may_keep_core = waits_this_turn_ < kMostWaitsInATurn;
  if (may_keep_core) ++waits_this_turn_;
  const Doorbells::Seat& seat = bells_->seat(self_);
  const SiteId likely_next = longest_waiter();
  const Duration began = clock.now();
  for (Duration now = began; !seat.dismissed; now = clock.now()) {
    if (may_keep_core && needs.deadline - kNotWorthPassing < now) {
      if (needs.deadline <= now || seat.has_mail()) return;
      continue;
    }
    const auto [site, next_deadline] = choose(now, Doorbells::kNobody);
    const bool out_of_turn = site != Doorbells::kNobody && site != likely_next;
    const bool put_off = out_of_turn && now - began < kListenerDelay && only_listens(site, now);
    if (site != Doorbells::kNobody && !put_off) {
      bells_->seat(site).out_of_turn.store(out_of_turn, kRelaxed);
      ++choices_;
      return pass_to(site);
    }
    // A switch costs nothing while the core idles, so it is made before the message comes.
    if ((just_asked || put_off) && likely_next != self_) return pass_to(likely_next);
    if (put_off && seat.has_mail()) return;
    const Duration spare = next_deadline == kNever ? kNever : next_deadline - now - kWakeEarly;
    if (now - began > kSpinBeforeNap && spare > Duration::zero()) nap(spare);
  }
}

void CoreScheduler::give_way(const RunClock& clock) {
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

void CoreScheduler::pass_to(SiteId site) {
  if (site == self_) return;
  waits_this_turn_ = 0;
  bells_->seat(self_).has_core.store(false, kRelaxed);
  bells_->seat(site).has_core = true;
  bells_->wake(site);
  await_turn();
}

void CoreScheduler::nap(Duration length) const {
  for (const SiteId site : members_) bells_->seat(site).listener = self_;
  bells_->sleep(length, [&] {
    return bells_->seat(self_).dismissed || choose(Duration::min(), Doorbells::kNobody).site != Doorbells::kNobody;
  });
  for (const SiteId site : members_) {
    SiteId mine = self_;  // once dismissed, the others listen for themselves
    bells_->seat(site).listener.compare_exchange_strong(mine, Doorbells::kNobody);
  }
}

}  // namespace dmebench::mpi
