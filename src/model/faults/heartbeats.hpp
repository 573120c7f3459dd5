#pragma once

#include <vector>

#include "model/faults/site_filter.hpp"
#include "model/mutex/mutex_site.hpp"

namespace dmebench {

/// The failure detector, and the only way that an algorithm learns of a fault. Silence makes a site suspected, and
/// any message clears it. A heartbeat says how many messages went before it on its channel, which shows a lost one.
class Heartbeats final : public SiteFilter {
 public:
  Heartbeats(SiteId self, const MutexPlan& plan, Host& outer, FaultLog& log)
      : SiteFilter(outer), self_(self), period_(plan.faults.heartbeat_period()), peers_(plan.setup.sites), log_(&log) {}

  void report_to(MutexSite& site) { site_ = &site; }

  void start() override;
  void on_message(SiteId from, Bytes message) override;
  void send(SiteId to, Bytes message, Traffic traffic) override;

 private:
  struct Peer {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    /// In this site's own periods and not by the clock, so that a machine that stops for a while suspects nobody.
    int silent_periods = 0;
    bool suspected = false;
  };

  void on_timer() override;

  SiteId self_;
  Duration period_;
  std::vector<Peer> peers_;
  FaultLog* log_;
  MutexSite* site_ = nullptr;
};

}  // namespace dmebench
