#pragma once

#include "families/mutex/safety_monitor.hpp"
#include "families/mutex/tally.hpp"

namespace dmebench::mutex {

/// Counts one site's messages and times its visits, into the tally of its process.
class Recorder {
 public:
  Recorder(SiteId site, Tally& tally) : tally_(&tally), summary_{.site = site} {}

  [[nodiscard]] const Visit& visit() const { return visit_; }
  [[nodiscard]] SiteSummary& summary() { return summary_; }
  [[nodiscard]] const SiteSummary& summary() const { return summary_; }

  void sent(Phase phase, MessageType type, std::size_t payload_size) {
    ++tally_->messages[Tally::place_of(type, phase)];
    tally_->phases[phase].bytes += sizeof type + payload_size;
    handled(phase);
  }
  void handled(Phase phase) {
    ++summary_.messages_handled;
    summary_.window_messages += in_window(phase) ? 1 : 0;
  }

  void requesting(Phase phase, Duration arrived, Duration now) {
    ++tally_->phases[phase].requests;
    visit_.arrived = arrived;
    visit_.requested = now;
    handled_before_request_ = summary_.messages_handled;
  }
  void requested(bool granted) { visit_.entered_for_free = granted && no_message_since_request(); }

  /// Before the monitor numbers the entry.
  void entering(SafetyMonitor& monitor, Duration now) {
    visit_.entered = now;
    visit_.before = monitor.latest();
    visit_.handoff = visit_.before.number == 0 ? !visit_.entered_for_free : visit_.before.number != monitor.number();
  }
  void left(Duration time) {
    visit_.left = time;
    visit_.left_for_free = no_message_since_request();
  }

  void keep(Reckoning reckoning) {
    PhaseTally& phase = tally_->phases[reckoning.phase];
    if (reckoning.counted) ++summary_.counted_entries;
    if (reckoning.closes_phase) phase.closed_at = visit_.left;
    if (!in_window(reckoning.phase)) return;
    ++summary_.timed_entries;
    tally_->time(visit_, phase);
  }

  /// The last call.
  void hand_in(const SafetyMonitor& monitor) {
    summary_.entries = monitor.entries();
    summary_.highest_number = monitor.number();
    tally_->sites.push_back(summary_);
  }

 private:
  [[nodiscard]] bool no_message_since_request() const { return summary_.messages_handled == handled_before_request_; }

  Tally* tally_;
  Visit visit_;
  SiteSummary summary_;
  std::uint64_t handled_before_request_ = 0;
};

}  // namespace dmebench::mutex
