#include "experiment/faults/filters.hpp"

namespace dmebench::faults {
namespace {

/// The last byte of every message between two of these filters.
enum class Frame : std::uint8_t { payload, heartbeat };

Frame frame_of(Bytes message) { return static_cast<Frame>(message.back()); }
Bytes contents_of(Bytes message) { return message.first(message.size() - sizeof(Frame)); }

/// Silence makes a site suspected, and any message clears it. A heartbeat says how many messages went before it on its
/// channel, which shows a lost one.
class Heartbeats final : public SiteFilter {
 public:
  Heartbeats(const FallibleSite& site, Host& outer) : SiteFilter(outer), site_(site), peers_(site.sites) {}

  void start() override {
    set_timer(site_.plan->heartbeat_period());
    inner().start();
  }

  void send(SiteId to, Bytes message, Traffic traffic) override {
    ++peers_[to].sent;
    send_framed(to, message, Frame::payload, traffic);
  }

  void on_message(SiteId from, Bytes message) override {
    Peer& peer = peers_[from];
    peer.silent_periods = 0;
    if (std::exchange(peer.suspected, false)) inner().on_notice(Notice::trust, from);
    if (frame_of(message) == Frame::payload) {
      ++peer.received;
      inner().on_message(from, contents_of(message));
      return;
    }
    Reader reader(message);
    const auto sent = decode<std::uint64_t>(reader);
    if (std::exchange(peer.received, sent) != sent) detect(Notice::message_missed, from);
  }

  [[nodiscard]] std::string_view name_of(Bytes message) const override {
    return frame_of(message) == Frame::heartbeat ? "Heartbeat" : inner().name_of(contents_of(message));
  }

 private:
  struct Peer {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    /// In this site's own periods and not by the clock, so that a machine that stops for a while suspects nobody.
    int silent_periods = 0;
    bool suspected = false;
  };

  void detect(Notice notice, SiteId peer) {
    site_.log->first_detection = std::min(site_.log->first_detection, now());
    inner().on_notice(notice, peer);
  }

  void send_framed(SiteId to, Bytes contents, Frame frame, Traffic traffic) {
    framed_.assign(contents);
    encode(framed_, frame);
    SiteFilter::send(to, framed_.bytes(), traffic);
  }

  void on_timer() override {
    set_timer(now() + site_.plan->heartbeat_period());
    for (SiteId site = 0; site < site_.sites; ++site) {
      if (site == site_.self) continue;
      Peer& peer = peers_[site];
      send_framed(site, std::as_bytes(std::span(&peer.sent, 1)), Frame::heartbeat, Traffic::background);
      ++site_.log->heartbeats;
      if (peer.suspected || ++peer.silent_periods <= FaultPlan::kPeriodsToSuspect) continue;
      peer.suspected = true;
      site_.log->suspected.insert(site);
      detect(Notice::suspect, site);
    }
  }

  FallibleSite site_;
  std::vector<Peer> peers_;
  Writer framed_;
};

}  // namespace

std::unique_ptr<SiteFilter> make_heartbeats(const FallibleSite& site, Host& outer) {
  return std::make_unique<Heartbeats>(site, outer);
}

}  // namespace dmebench::faults
