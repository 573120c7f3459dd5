// When each site asks, which entries are timed, and when the run ends.
#pragma once

#include <memory>
#include <vector>

#include "model/experiment.hpp"
#include "model/mutex/baton.hpp"
#include "model/mutex/plan.hpp"

namespace dmebench {

/// One site's part in a load.
class Load {
 public:
  struct AfterExit {
    bool timed = true;
    /// The timed window starts at this exit.
    bool opens_window = false;
    Duration next_arrival = kNever;
  };

  Load() = default;
  Load(const Load&) = delete;
  Load& operator=(const Load&) = delete;
  virtual ~Load() = default;

  /// The site's first arrival, if it knows it.
  virtual Duration start(Host& host) = 0;
  /// Called as the site leaves, with the baton that its messages will carry. Phase::over ends the run.
  virtual AfterExit leaving(Baton& baton) = 0;
  /// Called once those messages are sent, if the run goes on and the site has no next arrival.
  virtual void hand_over(Host& /*host*/) {}
  /// Another site has handed over to this one, which is about to request.
  virtual void take_over(std::uint64_t /*value*/) {}
};

/// Makes the sites' loads, from what they must agree on.
class LoadMaker {
 public:
  explicit LoadMaker(const MutexPlan& plan) : plan_(&plan), longest_delay_(plan.network.longest_delay()) {}

  std::unique_ptr<Load> make(SiteId site);

 private:
  const MutexPlan* plan_;
  Duration longest_delay_;
  std::vector<std::uint64_t> arrivals_by_requester_;
};

/// How many requests a Poisson load makes, and the time over which they arrive.
std::uint64_t poisson_arrivals(const MutexPlan& plan);
Duration poisson_horizon(const MutexPlan& plan);

}  // namespace dmebench
