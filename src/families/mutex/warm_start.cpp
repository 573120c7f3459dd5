#include "base/random.hpp"
#include "families/mutex/mutex_experiment.hpp"
#include "families/mutex/untimed_sites.hpp"
#include "os/interrupt.hpp"

namespace dmebench::mutex {

std::vector<Writer> warm_start(const MutexPlan& plan) {
  // Path reversal is then within 1% of its steady cost, at any N.
  constexpr std::size_t kTurnsEach = 5;
  constexpr std::int64_t kMostMessagesEach = 1000;
  UntimedSites sites(*plan.algorithm, plan.setup);
  const auto deliver_all = [&] {
    for (std::int64_t left = kMostMessagesEach * plan.setup.sites; sites.deliver_one(); --left) {
      if (left == 0) throw std::logic_error("its messages for one request never end");
    }
  };
  deliver_all();
  Random random{plan.seed};
  for (std::size_t turn = 0; turn < kTurnsEach * plan.requesters.size() && !os::interrupted(); ++turn) {
    auto& node = sites[plan.requesters[random.below(plan.requesters.size())]];
    node.request();
    deliver_all();
    if (node.state() != LockState::executing) throw std::logic_error("a lone request was never granted");
    node.release();
    deliver_all();
  }
  std::vector<Writer> states(plan.setup.sites);
  for (SiteId site = 0; site < plan.setup.sites; ++site) sites[site].save(states[site]);
  return states;
}

}  // namespace dmebench::mutex
