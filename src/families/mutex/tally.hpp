#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/histogram.hpp"
#include "experiment/faults/fault.hpp"
#include "experiment/trace.hpp"
#include "families/mutex/entry_log.hpp"
#include "families/mutex/piggyback.hpp"

namespace dmebench::mutex {

/// One pass through the critical section.
struct Visit {
  Duration arrived{};
  Duration requested{};
  Duration entered{};
  Duration left{};
  /// The site's piggyback as it entered.
  Piggyback before;
  /// The entry before this one was another site's.
  bool handoff = false;
  /// The site sent and received nothing from its request to its entry, and nothing from there to the end of its exit.
  bool entered_for_free = false;
  bool left_for_free = false;
};

/// What a load makes of a visit.
struct Reckoning {
  bool counted = true;
  /// It is timed if this is in the window.
  Phase phase = kStarting;
  bool closes_phase = false;
};

struct SiteSummary {
  SiteId site = 0;
  std::uint64_t entries = 0;
  /// Leaves out the entries that cost nothing only because nobody else's request had landed yet.
  std::uint64_t counted_entries = 0;
  std::uint64_t timed_entries = 0;
  std::uint64_t highest_number = 0;
  /// Sent or received: in all, and in the window.
  std::uint64_t messages_handled = 0;
  std::uint64_t window_messages = 0;
  Duration waiting_since = kNever;
  bool crashed = false;
  /// It was told to stop asking.
  bool cut_short = false;
  /// It entered again and again with no time between, and so stopped asking.
  bool stopped_the_clock = false;
  /// What the site was doing at the end, if it was not idle.
  std::string predicament;
};

/// What the sites of one process have seen in one phase.
struct PhaseTally {
  std::uint64_t requests = 0;
  std::uint64_t bytes = 0;
  Mean response;
  Mean sojourn;
  Mean sync_delay;
  /// The exit that ended it, at high load.
  Duration closed_at{};
};

/// What the sites of one process have seen. Its size does not depend on the number of entries.
struct Tally {
  std::vector<PhaseTally> phases = std::vector<PhaseTally>(kOver + 1);
  /// By type, and then by phase.
  std::vector<std::uint64_t> messages;

  // Over the timed entries.
  Histogram response;
  Mean sync_hops;
  std::uint64_t handoffs = 0;
  std::uint64_t overtaken = 0;
  Duration longest_wait{};
  Duration window_end{};

  std::vector<SiteSummary> sites;
  faults::FaultLog faults;
  EntryLog entry_log;
  TraceEvents trace;

  static std::size_t place_of(std::size_t type, Phase phase) { return (type * (kOver + 1)) + phase; }

  void time(const Visit& visit, PhaseTally& phase) {
    handoffs += visit.handoff ? 1 : 0;
    response.add(visit.left - visit.requested);
    phase.response.add(visit.left - visit.requested);
    phase.sojourn.add(visit.left - visit.arrived);
    longest_wait = std::max(longest_wait, visit.entered - visit.requested);
    window_end = std::max(window_end, visit.left);
    if (visit.requested < visit.before.latest_request) ++overtaken;
    if (visit.handoff && visit.requested < visit.before.exit_time) {
      phase.sync_delay.add(visit.entered - visit.before.exit_time);
      if (visit.before.hops != Piggyback::kTooManyHops) sync_hops.add(visit.before.hops);
    }
  }

  void merge(const Tally& other);
};

}  // namespace dmebench::mutex
