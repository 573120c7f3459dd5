#include "families/mutex/load.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "families/mutex/window.hpp"

namespace dmebench::mutex {
namespace {

/// One request in the system at a time. The site that leaves hands over to the next, which the seed picks.
class LowLoad final : public Load {
 public:
  LowLoad(const MutexPlan& plan, Host& host, SiteId self)
      : Load(plan, host), self_(self), window_(plan, plan.least_entries, 1) {}

  bool start() override {
    if (self_ == 0) hand_over();
    return start_at(kNever);
  }
  void leaving(Piggyback& piggyback) override {
    reckoning_.phase = arrival_phase_;
    if (phase_of_turn(turns_begun_, piggyback.exit_time) == kStopping) piggyback.phase = kOver;
  }
  void hand_over() override {
    const SiteId next = plan_->requesters[Random::stream(plan_->seed, turns_begun_).below(plan_->requesters.size())];
    if (plan_->algorithm->restless) host_->signal(next, turns_begun_);
    else host_->signal_when_quiet(next, turns_begun_);
  }
  bool take_over(std::uint64_t turn) override {
    turns_begun_ = turn + 1;
    arrival_phase_ = std::min<Phase>(phase_of_turn(turn, host_->now()), kStopping - 1);
    return !exhausted();
  }
  [[nodiscard]] bool exhausted() const override { return wound_down_ && !plan_->faults.faults.empty(); }
  [[nodiscard]] bool is_served(bool /*idle*/, std::uint64_t /*entries*/) const override { return true; }

 private:
  [[nodiscard]] Phase phase_of_turn(std::uint64_t turn, Duration now) const {
    return std::min(window_.phase_after(turn), window_.phase_at(now));
  }

  SiteId self_;
  Window window_;
  std::uint64_t turns_begun_ = 0;
};

/// Every requester asks again as it leaves. Until the first requests of the others land, the site with the token
/// could enter again and again for free, so such an entry is left out, and the site then waits to hear from another.
class ClosedLoad : public Load {
 public:
  ClosedLoad(const MutexPlan& plan, Host& host, bool asks) : Load(plan, host), asks_(asks) {}

  bool start() override { return start_at(asks_ ? Duration::zero() : kNever); }

  Reckoning left(const Visit& visit, const Piggyback& piggyback) override {
    if (!ClosedLoad::is_uncontested(visit)) return Load::left(visit, piggyback);

    awaiting_rivals_ = piggyback.phase == kStarting && visit.left_for_free && host_->remote_memory() == nullptr;
    if (awaiting_rivals_) await_rivals();
    else Load::left(visit, piggyback);
    return {.counted = false, .closes_phase = reckoning_.closes_phase};
  }

  [[nodiscard]] bool is_uncontested(const Visit& visit) const override {
    return visit.entered_for_free && !visit.handoff &&
           (visit.before.phase == kStarting || visit.entered < generation_settles_at_);
  }

  void begin_generation() override { generation_settles_at_ = host_->now() + 2 * plan_->network.longest_delay(); }

 protected:
  virtual void await_rivals() { arrival_ = wound_down_ ? kNever : next_arrival_; }

 private:
  bool asks_;
  /// Until then the requests of a new generation are still in flight, as at the start of the run.
  Duration generation_settles_at_{};
};

/// The piggyback takes the run through its phases, at no cost in messages.
class HighLoad final : public ClosedLoad {
 public:
  HighLoad(const MutexPlan& plan, Host& host, bool asks, Duration first_requests_landed)
      : ClosedLoad(plan, host, asks),
        round_(static_cast<std::uint32_t>(plan.requesters.size())),
        window_(plan, plan.least_entries - std::min<std::uint64_t>(plan.least_entries, round_), round_),
        first_requests_landed_(first_requests_landed) {}

  void leaving(Piggyback& piggyback) override {
    reckoning_ = {.phase = piggyback.phase};
    next_arrival_ = piggyback.exit_time + plan_->think;
    if (piggyback.phase == kStarting || piggyback.phase >= kLastBatch) pass(piggyback);
    else if (--piggyback.exits_left == 0) advance(piggyback);
  }

 private:
  /// In the first phase and the last two, only each requester's first exit counts.
  [[gnu::noinline]] void pass(Piggyback& piggyback) {
    if (piggyback.phase == kStarting) {
      next_arrival_ = std::max(next_arrival_, first_requests_landed_);
      if (piggyback.exits_left == 0) piggyback.exits_left = round_;
    }
    while (piggyback.phase != kOver && std::exchange(passed_, piggyback.phase) != piggyback.phase &&
           --piggyback.exits_left == 0) {
      if (piggyback.phase == kStarting)
        return window_.warm_up > 0 ? open(piggyback, kWarmingUp, window_.warm_up) : advance(piggyback);
      open(piggyback, piggyback.phase + 1, round_);  // and this site is the first to stop
    }
    if (piggyback.phase >= kStopping) next_arrival_ = kNever;
  }

  [[gnu::noinline]] void advance(Piggyback& piggyback) {
    const Phase next = std::min(window_.next(piggyback.phase), window_.phase_at(piggyback.exit_time));
    if (next == kStopping) open(piggyback, kLastBatch, round_);
    else if (next > piggyback.phase) open(piggyback, next, window_.batch);
    else piggyback.exits_left = round_;
  }

  void open(Piggyback& piggyback, Phase phase, std::uint64_t exits) {
    reckoning_.closes_phase = true;
    piggyback.phase = phase;
    piggyback.exits_left = static_cast<std::uint32_t>(exits);
  }

  std::uint32_t round_;
  Window window_;
  /// Until then sites near the token could take cheap turns among themselves, and so nobody asks again.
  Duration first_requests_landed_;
  /// The last phase that has counted this site.
  Phase passed_ = kOver;
};

/// The high load under faults. It goes by the clock, and on until the site is told to stop.
class UnendingLoad final : public ClosedLoad {
 public:
  using ClosedLoad::ClosedLoad;

  void leaving(Piggyback& piggyback) override {
    if (piggyback.exit_time > plan_->faults.warm_until) piggyback.phase = kFirstBatch;
    reckoning_.phase = piggyback.phase;
    next_arrival_ = piggyback.exit_time + plan_->think;
  }

  [[nodiscard]] bool is_served(bool idle, std::uint64_t entries) const override {
    const std::size_t requesters = plan_->requesters.size();
    const std::size_t survivors = requesters - std::min(plan_->faults.faults.size(), requesters - 1);
    return (idle && exhausted()) || entries * survivors >= plan_->least_entries;
  }

  /// With no hold and no think, a site that keeps the lock enters at each tick of the simulator's clock, and the run
  /// would take hundreds of millions of entries to say nothing.
  Reckoning left(const Visit& visit, const Piggyback& piggyback) override {
    constexpr int kMostInstantEntries = 1000;
    const Duration gap = piggyback.exit_time - std::exchange(last_exit_, piggyback.exit_time);
    instant_entries_ = gap <= Duration(1) ? instant_entries_ + 1 : 0;
    if (instant_entries_ == kMostInstantEntries) wound_down_ = stopped_the_clock_ = true;
    return ClosedLoad::left(visit, piggyback);
  }

 private:
  /// Every rival may have crashed.
  void await_rivals() override {
    ClosedLoad::await_rivals();
    host_->set_alarm(std::max(arrival_, plan_->faults.warm_until));
  }

  Duration last_exit_{};
  int instant_entries_ = 0;
};

std::uint64_t measured_arrivals(const MutexPlan& plan) {
  if (plan.least_time == Duration::zero()) return plan.least_entries;
  // Telling overload from chance takes a hundred arrivals. But a rate far past what the system can serve would
  // queue work for far longer than the time that was asked for.
  constexpr double kToShowOverload = 100;
  const double fastest = 2 / seconds(plan.hold + plan.network.mean_delay() + std::chrono::nanoseconds(200));
  const double arrivals =
      std::max(std::min(plan.load.rate, fastest) * seconds(plan.least_time), std::min(plan.load.rate, kToShowOverload));
  return std::clamp(static_cast<std::uint64_t>(arrivals), plan.least_entries, limits::kEntries);
}

/// Given their number, a Poisson process's arrivals are uniform. They are drawn in order, so none is stored.
class PoissonLoad final : public Load {
 public:
  PoissonLoad(const MutexPlan& plan, Host& host, SiteId self, std::uint64_t arrivals)
      : Load(plan, host),
        random_(Random::stream(~plan.seed, self)),
        arrivals_left_(arrivals),
        total_(poisson_arrivals(plan)),
        horizon_(poisson_horizon(plan)),
        window_share_(static_cast<double>(measured_arrivals(plan)) / static_cast<double>(total_)) {}

  bool start() override { return start_at(draw()); }
  void leaving(Piggyback& piggyback) override {
    reckoning_.phase = arrival_phase_;
    if (Piggyback::place_of(piggyback.number) >= total_) piggyback.phase = kOver;
    next_arrival_ = draw();
  }

 private:
  Duration draw() {
    if (arrivals_left_ == 0) return kNever;
    share_left_ *= std::pow(1 - random_.fraction(), 1 / static_cast<double>(arrivals_left_--));
    const double slot = kBatches * (1 - (share_left_ / window_share_));
    arrival_phase_ = slot < 0 ? kWarmingUp : static_cast<Phase>(kFirstBatch + std::min<double>(slot, kBatches - 1));
    return std::chrono::duration_cast<Duration>(horizon_ * (1 - share_left_));
  }

  Random random_;
  std::uint64_t arrivals_left_;
  std::uint64_t total_;
  Duration horizon_;
  double window_share_;
  double share_left_ = 1;
};

}  // namespace

bool Load::start_at(Duration arrival) {
  if (arrival == Duration::zero()) arrival_ = arrival;
  else expect(arrival);
  return arrival == Duration::zero();
}

Reckoning Load::left(const Visit& /*visit*/, const Piggyback& piggyback) {
  arrival_ = wound_down_ ? kNever : next_arrival_;
  if (piggyback.phase == kOver) host_->finish();
  else if (next_arrival_ == kNever) hand_over();
  else expect(arrival_);
  return wound_down_ ? Reckoning{} : reckoning_;
}

void Load::wind_down(bool idle) {
  wound_down_ = true;
  awaiting_rivals_ = false;
  if (idle) expect(kNever);
}

std::uint64_t poisson_arrivals(const MutexPlan& plan) {
  const std::uint64_t measured = measured_arrivals(plan);
  return measured + Window(plan, measured, 1).warm_up;
}

Duration poisson_horizon(const MutexPlan& plan) {
  constexpr double kLongest = 1e18;  // keeps sums of times inside 64 bits
  const double nanoseconds = 1e9 * static_cast<double>(poisson_arrivals(plan)) / plan.load.rate;
  return Duration(std::llround(std::min(nanoseconds, kLongest)));
}

std::unique_ptr<Load> LoadMaker::make(SiteId site, Host& host) {
  const std::vector<SiteId>& requesters = plan_->requesters;
  const auto place = std::ranges::lower_bound(requesters, site);
  const bool asks = place != requesters.end() && *place == site;
  if (plan_->load.kind == LoadKind::low) return std::make_unique<LowLoad>(*plan_, host, site);
  if (plan_->load.kind == LoadKind::high) {
    if (plan_->faults.faults.empty()) return std::make_unique<HighLoad>(*plan_, host, asks, longest_delay_);
    return std::make_unique<UnendingLoad>(*plan_, host, asks);
  }

  if (arrivals_by_requester_.empty()) {
    arrivals_by_requester_.resize(requesters.size());
    Random random{plan_->seed};
    for (std::uint64_t left = poisson_arrivals(*plan_); left > 0; --left) {
      ++arrivals_by_requester_[random.below(requesters.size())];
    }
  }
  return std::make_unique<PoissonLoad>(*plan_, host, site,
                                       asks ? arrivals_by_requester_[place - requesters.begin()] : 0);
}

}  // namespace dmebench::mutex
