// When each site asks, which entries are timed, and when the run ends.
#pragma once

#include <memory>
#include <vector>

#include "experiment/experiment.hpp"
#include "families/mutex/plan.hpp"
#include "families/mutex/tally.hpp"

namespace dmebench::mutex {

/// One site's part in a load. It sets the site's alarm for each arrival.
class Load : Pinned {
 public:
  Load(const MutexPlan& plan, Host& host) : plan_(&plan), host_(&host) {}
  virtual ~Load() = default;

  /// Says whether the site requests at once.
  virtual bool start() = 0;
  /// Called as the site leaves, with the piggyback that its messages will carry.
  virtual void leaving(Piggyback& piggyback) = 0;
  /// Called once those messages are sent. It arranges the next arrival, or ends the run.
  virtual Reckoning left(const Visit& visit, const Piggyback& piggyback);
  /// Called after each message.
  void heard() {
    if (std::exchange(awaiting_rivals_, false)) expect(std::max(arrival_, host_->now()));
  }
  /// The site requests now. Returns when that request arrived.
  Duration take_arrival(Piggyback& piggyback, Duration now) {
    piggyback.phase = std::max(piggyback.phase, arrival_phase_);
    awaiting_rivals_ = false;
    return std::min(arrival_, now);
  }

  /// Another site has handed over to this one. Says whether it is to request.
  virtual bool take_over(std::uint64_t /*signal*/) { return false; }
  /// Lets the load go on without this site's request.
  virtual void hand_over() {}

  /// Says whether an entry cost nothing only because the requests of the others had yet to land.
  [[nodiscard]] virtual bool is_uncontested(const Visit& /*visit*/) const { return false; }
  virtual void begin_generation() {}
  /// The site makes no more requests. One that is pending is still counted, but not timed.
  void wind_down(bool idle);
  [[nodiscard]] bool wound_down() const { return wound_down_; }
  /// It wound itself down, because no time passed between its entries.
  [[nodiscard]] bool stopped_the_clock() const { return stopped_the_clock_; }
  /// For an idle site: says whether it will never ask again.
  [[nodiscard]] virtual bool exhausted() const { return arrival_ == kNever; }
  [[nodiscard]] virtual bool is_served(bool idle, std::uint64_t /*entries*/) const { return idle && exhausted(); }

 protected:
  /// Even a request that is due goes through the alarm, so that the messages that have arrived are handled first.
  void expect(Duration arrival) { host_->set_alarm(arrival_ = arrival); }
  bool start_at(Duration arrival);

  const MutexPlan* plan_;
  Host* host_;
  Duration arrival_ = kNever;
  /// What leaving() has decided.
  Duration next_arrival_ = kNever;
  Reckoning reckoning_;
  /// Of the next arrival, for a load that knows it.
  Phase arrival_phase_ = kStarting;
  bool wound_down_ = false;
  bool stopped_the_clock_ = false;
  /// The site has its next request ready, and makes it once it has heard from another.
  bool awaiting_rivals_ = false;
};

/// Makes the sites' loads, from what they must agree on.
class LoadMaker {
 public:
  explicit LoadMaker(const MutexPlan& plan) : plan_(&plan), longest_delay_(plan.network.longest_delay()) {}

  std::unique_ptr<Load> make(SiteId site, Host& host);

 private:
  const MutexPlan* plan_;
  Duration longest_delay_;
  std::vector<std::uint64_t> arrivals_by_requester_;
};

/// How many requests a Poisson load makes, its warm-up included, and the time over which they arrive.
std::uint64_t poisson_arrivals(const MutexPlan& plan);
Duration poisson_horizon(const MutexPlan& plan);

}  // namespace dmebench::mutex
