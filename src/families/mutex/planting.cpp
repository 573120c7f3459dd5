#include "families/mutex/planting.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace dmebench::mutex {
namespace {

bool asks(const MutexPlan& plan, SiteId site) { return std::ranges::binary_search(plan.requesters, site); }

/// The highest site that suits, so that site 0, with its coordinator and its first token, goes last.
std::optional<SiteId> highest_site(const MutexPlan& plan, const SiteSet& doomed, auto suits) {
  for (SiteId site = plan.setup.sites; site-- > 0;) {
    if (!doomed.contains(site) && suits(site)) return site;
  }
  return std::nullopt;
}

void choose_victims(MutexPlan& plan, std::vector<faults::Fault>& faults) {
  SiteSet doomed;
  for (const faults::FaultKind kind :
       {faults::FaultKind::crash, faults::FaultKind::crash_idle, faults::FaultKind::crash_holder,
        faults::FaultKind::pause_holder, faults::FaultKind::lose_token}) {
    for (faults::Fault& fault : faults) {
      if (fault.kind != kind) continue;
      std::optional<SiteId> victim = highest_site(plan, doomed, [&](SiteId site) {
        if (kind == faults::FaultKind::crash) return site == fault.victim;
        return kind == faults::FaultKind::crash_idle ? site != 0 && !asks(plan, site) : asks(plan, site);
      });
      if (!victim && kind == faults::FaultKind::crash_idle)
        victim = highest_site(plan, doomed, [](SiteId site) { return site != 0; });
      if (!victim)
        throw InputError("--fault: at N = {} there is no site for {} to strike", plan.setup.sites, fault.name());
      fault.victim = *victim;
      if (kind == faults::FaultKind::crash_idle) std::erase(plan.requesters, fault.victim);
      if (kind <= faults::FaultKind::crash) doomed.insert(fault.victim);
    }
  }
  if (!highest_site(plan, doomed, [&](SiteId site) { return asks(plan, site); })) {
    throw InputError("--fault: at N = {} no requester would be left alive", plan.setup.sites);
  }
}

}  // namespace

Duration default_suspect_after(const MutexPlan& plan) {
  return std::chrono::milliseconds(300) + 10 * plan.network.longest_delay() + 2 * plan.hold;
}

void plant_faults(MutexPlan& plan, std::vector<faults::Fault> faults) {
  if (faults.empty()) return;
  if (plan.algorithm->under_faults != nullptr) plan.algorithm = plan.algorithm->under_faults;
  choose_victims(plan, faults);

  // Each stretch of steady running is long enough for several turns at every requester, and to be seen in a plot.
  using Seconds = std::chrono::duration<double>;
  const auto requesters = static_cast<double>(plan.requesters.size());
  const Seconds delay = plan.network.longest_delay();
  Seconds turn = 2 * delay + plan.hold + plan.think / requesters;
  if (plan.load.kind == LoadKind::poisson) turn = std::max(turn, Seconds(1 / plan.load.rate));
  // Under a rate that is enough arrivals for chance to move a throughput by 3%, unless they would take over a second.
  const Seconds arrivals(plan.load.kind == LoadKind::poisson ? std::min(1000 / plan.load.rate, 1.0) : 0);
  const Seconds stretch =
      std::max<Seconds>({plan.least_time, plan.faults.suspect_after / 6, 8 * requesters * turn, arrivals});
  const auto whole = [](Seconds time) {
    return std::chrono::ceil<Duration>(std::min<Seconds>(time, std::chrono::days(1000)));
  };

  Duration last{};
  Seconds disruption{};
  for (faults::Fault& fault : faults) {
    fault.at = fault.at.value_or(whole(stretch));
    last = std::max(last, *fault.at);
    disruption += std::max(fault.pause, plan.faults.suspect_after + plan.faults.heartbeat_period()) + 8 * delay;
  }
  if (plan.load.kind == LoadKind::poisson) {
    // The requests that arrived meanwhile are served with what the lock has to spare.
    constexpr double kMostBusy = 0.8;
    disruption /= 1 - std::min(kMostBusy, plan.load.rate * Seconds(2 * delay + plan.hold).count());
  }
  plan.faults.faults = std::move(faults);
  plan.faults.warm_until = whole(stretch / 4);
  plan.faults.steady_from = whole(last + disruption + stretch);
  plan.faults.end = whole(last + disruption + 2 * stretch);
  plan.least_time = plan.faults.end;
}

}  // namespace dmebench::mutex
