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

  void sent(MessageType type, std::size_t payload_size) {
    ++tally_->messages_by_type[type];
    tally_->bytes += sizeof type + payload_size;
    ++summary_.messages_handled;
  }
  void received() { ++summary_.messages_handled; }

  void requesting(Duration arrived, Duration now) {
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
    if (reckoning.counted) {
      ++summary_.counted_entries;
      tally_->handoffs += visit_.handoff ? 1 : 0;
    }
    if (reckoning.timed) {
      ++summary_.timed_entries;
      tally_->time(visit_);
    }
    if (reckoning.opens_window) tally_->window_start = visit_.left;
  }

  // For runs in which sites can fail.
  void log_entry(std::uint64_t number, Duration end_of_run);
  void log_exit(Duration time);

  /// The last call.
  void hand_in(const SafetyMonitor& monitor);

 private:
  [[nodiscard]] bool no_message_since_request() const { return summary_.messages_handled == handled_before_request_; }

  Tally* tally_;
  Visit visit_;
  SiteSummary summary_;
  std::uint64_t handled_before_request_ = 0;
  std::vector<Tenure> tenures_;
  bool entered_past_end_ = false;
};

}  // namespace dmebench::mutex
