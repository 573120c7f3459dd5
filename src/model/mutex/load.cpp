#include "model/mutex/load.hpp"

#include <algorithm>
#include <cmath>

#include "model/limits.hpp"
#include "model/random.hpp"
#include "model/text.hpp"

namespace dmebench {
namespace {

/// One request in the system at a time. The site that leaves hands over to the next, which the seed picks.
class LowLoad final : public Load {
 public:
  LowLoad(const MutexPlan& plan, SiteId self) : plan_(&plan), self_(self) {}

  Duration start(Host& host) override {
    if (self_ == 0) hand_over(host);
    return kNever;
  }
  AfterExit leaving(Baton& baton) override {
    const bool enough = turns_begun_ >= plan_->least_entries && baton.exit_time >= plan_->least_time;
    baton.phase = enough ? Phase::over : Phase::measuring;
    return {};
  }
  void hand_over(Host& host) override {
    const SiteId next = plan_->requesters[Random::stream(plan_->seed, turns_begun_).below(plan_->requesters.size())];
    if (plan_->algorithm->restless) host.signal(next, turns_begun_);
    else host.signal_when_quiet(next, turns_begun_);
  }
  void take_over(std::uint64_t turn) override { turns_begun_ = turn + 1; }

 private:
  const MutexPlan* plan_;
  SiteId self_;
  std::uint64_t turns_begun_ = 0;
};

/// Every requester asks again as it leaves. The baton takes the run through its phases, at no cost in messages.
class HighLoad final : public Load {
 public:
  HighLoad(const MutexPlan& plan, bool asks, Duration first_requests_landed)
      : plan_(&plan), asks_(asks), first_requests_landed_(first_requests_landed) {}

  Duration start(Host& /*host*/) override { return asks_ ? Duration::zero() : kNever; }

  AfterExit leaving(Baton& baton) override {
    AfterExit after{.timed = baton.phase == Phase::measuring, .next_arrival = baton.exit_time + plan_->think};
    if (after.timed && was_timed_ && !is_long_enough(baton)) return after;
    return advance(baton, after);
  }

 private:
  [[nodiscard]] bool is_long_enough(const Baton& baton) const {
    return baton.exit_time >= least_end_ && baton.number >= least_number_;
  }

  [[gnu::noinline]] AfterExit advance(Baton& baton, AfterExit after) {
    after.next_arrival = std::max(after.next_arrival, first_requests_landed_);
    if (baton.phase == Phase::warming && !std::exchange(has_entered_, true)) after.opens_window = pass(baton);
    if (baton.phase == Phase::measuring) {
      // Only the site that opened the window knows its start. The others count from later, and so never stop early.
      if (least_end_ == kNever) {
        least_end_ = baton.exit_time + plan_->least_time;
        least_number_ = baton.number + plan_->least_entries;
      }
      // An algorithm that serves sites in batches is not timed on one batch alone.
      if (after.timed && !std::exchange(was_timed_, true)) ++baton.requesters_passed;
      if (baton.requesters_passed == plan_->requesters.size() && is_long_enough(baton)) {
        baton.phase = Phase::stopping;
        baton.requesters_passed = 0;
      }
    }
    if (baton.phase >= Phase::stopping) {
      after.next_arrival = kNever;
      pass(baton);
    }
    return after;
  }

  /// Says whether this site was the last requester to pass the phase, which then gives way to the next.
  bool pass(Baton& baton) const {
    if (++baton.requesters_passed < plan_->requesters.size()) return false;
    baton.requesters_passed = 0;
    baton.phase = baton.phase == Phase::warming ? Phase::measuring : Phase::over;
    return true;
  }

  const MutexPlan* plan_;
  bool asks_;
  /// Until then sites near the token could take cheap turns among themselves, and so nobody asks again.
  Duration first_requests_landed_;
  bool has_entered_ = false;
  bool was_timed_ = false;
  Duration least_end_ = kNever;
  std::uint64_t least_number_ = 0;
};

/// The high load under faults. It goes by the clock, and on until the site is told to stop.
class UnendingLoad final : public Load {
 public:
  UnendingLoad(const MutexPlan& plan, bool asks) : plan_(&plan), asks_(asks) {}

  Duration start(Host& /*host*/) override { return asks_ ? Duration::zero() : kNever; }
  AfterExit leaving(Baton& baton) override {
    const bool warm = baton.exit_time > plan_->faults.warm_until;
    if (warm) baton.phase = Phase::measuring;
    return {.timed = warm, .next_arrival = baton.exit_time + plan_->think};
  }

 private:
  const MutexPlan* plan_;
  bool asks_;
};

/// Given their number, a Poisson process's arrivals are uniform. They are drawn in order, so none is stored.
class PoissonLoad final : public Load {
 public:
  PoissonLoad(const MutexPlan& plan, SiteId self, std::uint64_t arrivals)
      : random_(Random::stream(~plan.seed, self)),
        arrivals_left_(arrivals),
        total_(poisson_arrivals(plan)),
        horizon_(poisson_horizon(plan)) {}

  Duration start(Host& /*host*/) override { return draw(); }
  AfterExit leaving(Baton& baton) override {
    baton.phase = Baton::place_of(baton.number) >= total_ ? Phase::over : Phase::measuring;
    return {.next_arrival = draw()};
  }

 private:
  Duration draw() {
    if (arrivals_left_ == 0) return kNever;
    share_left_ *= std::pow(1 - random_.fraction(), 1 / static_cast<double>(arrivals_left_--));
    return std::chrono::duration_cast<Duration>(horizon_ * (1 - share_left_));
  }

  Random random_;
  std::uint64_t arrivals_left_;
  std::uint64_t total_;
  Duration horizon_;
  double share_left_ = 1;
};

}  // namespace

std::uint64_t poisson_arrivals(const MutexPlan& plan) {
  if (plan.least_time == Duration::zero()) return plan.least_entries;
  // Telling overload from chance takes a hundred arrivals. But a rate far past what the system can serve would
  // queue work for far longer than the time that was asked for.
  constexpr double kToShowOverload = 100;
  const double fastest = 2 / seconds(plan.hold + plan.network.mean_delay() + std::chrono::nanoseconds(200));
  const double arrivals =
      std::max(std::min(plan.load.rate, fastest) * seconds(plan.least_time), std::min(plan.load.rate, kToShowOverload));
  return std::clamp(static_cast<std::uint64_t>(arrivals), plan.least_entries, limits::kEntries);
}

Duration poisson_horizon(const MutexPlan& plan) {
  constexpr double kLongest = 1e18;  // keeps sums of times inside 64 bits
  const double nanoseconds = 1e9 * static_cast<double>(poisson_arrivals(plan)) / plan.load.rate;
  return Duration(std::llround(std::min(nanoseconds, kLongest)));
}

std::unique_ptr<Load> LoadMaker::make(SiteId site) {
  const std::vector<SiteId>& requesters = plan_->requesters;
  const auto place = std::ranges::lower_bound(requesters, site);
  const bool asks = place != requesters.end() && *place == site;
  if (plan_->load.kind == LoadKind::low) return std::make_unique<LowLoad>(*plan_, site);
  if (plan_->load.kind == LoadKind::high) {
    if (plan_->faults.faults.empty()) return std::make_unique<HighLoad>(*plan_, asks, longest_delay_);
    return std::make_unique<UnendingLoad>(*plan_, asks);
  }

  if (arrivals_by_requester_.empty()) {
    arrivals_by_requester_.resize(requesters.size());
    Random random{plan_->seed};
    for (std::uint64_t left = poisson_arrivals(*plan_); left > 0; --left) {
      ++arrivals_by_requester_[random.below(requesters.size())];
    }
  }
  return std::make_unique<PoissonLoad>(*plan_, site, asks ? arrivals_by_requester_[place - requesters.begin()] : 0);
}

}  // namespace dmebench
