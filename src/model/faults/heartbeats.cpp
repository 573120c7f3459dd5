#include "model/faults/heartbeats.hpp"

#include <fmt/format.h>

namespace dmebench {

void Heartbeats::start() {
  set_timer(period_);
  inner().start();
}

void Heartbeats::send(SiteId to, Bytes message, Traffic traffic) {
  ++peers_[to].sent;
  SiteFilter::send(to, message, traffic);
}

void Heartbeats::on_message(SiteId from, Bytes message) {
  Peer& peer = peers_[from];
  peer.silent_periods = 0;
  if (std::exchange(peer.suspected, false)) {
    site_->tell(fmt::format("trusts {}", from), [&](MutexAlgorithm& algorithm) { algorithm.trust(from); });
  }
  if (message.size() >= sizeof(Baton)) {  // a heartbeat is too short to have one
    ++peer.received;
    inner().on_message(from, message);
    return;
  }
  Reader reader(message);
  const auto sent = decode<std::uint64_t>(reader);
  if (std::exchange(peer.received, sent) == sent) return;
  site_->tell(fmt::format("misses a message from {}", from), &MutexAlgorithm::notice_lost_message);
}

void Heartbeats::on_timer() {
  set_timer(now() + period_);
  for (SiteId site = 0; site < std::ssize(peers_); ++site) {
    if (site == self_) continue;
    Peer& peer = peers_[site];
    SiteFilter::send(site, std::as_bytes(std::span(&peer.sent, 1)), Traffic::background);
    ++log_->heartbeats;
    if (peer.suspected || ++peer.silent_periods <= FaultPlan::kPeriodsToSuspect) continue;
    peer.suspected = true;
    log_->suspected.insert(site);
    site_->tell(fmt::format("suspects {}", site), [&](MutexAlgorithm& algorithm) { algorithm.suspect(site); });
  }
}

}  // namespace dmebench
