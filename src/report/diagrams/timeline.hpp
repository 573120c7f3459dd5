// A trace in one order that respects cause, whatever the sites' clocks say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/trace.hpp"

namespace dmebench::diagrams {

enum class Activity : std::uint8_t { idle, waiting, inside, paused, crashed };

struct Moment {
  const TraceEvent* event = nullptr;
  /// The event's time, raised where need be so that it never falls along the timeline.
  Duration time{};
  /// A step is an event with the sends and the entry that follow from it at once. Step 0 is the beginning.
  std::size_t step = 0;
  /// The index of the message's other end, if the trace has it.
  std::optional<std::size_t> partner;
  /// What the site is doing after the event.
  Activity activity = Activity::idle;
};

/// A stretch of one activity other than idling, between two moments.
struct Spell {
  SiteId site = 0;
  Activity activity = Activity::waiting;
  std::size_t from = 0;
  /// Empty if it lasts to the end.
  std::optional<std::size_t> to;
};

struct Timeline {
  std::vector<Moment> moments;
  std::vector<Spell> spells;
};

/// The timeline points into `events`.
Timeline order_by_cause(const TraceEvents& events, SiteId sites);

/// "Request(time=2)"
std::string message_in_full(const TraceEvent& event);
/// What the site does: "receives Request(time=2) from site 0".
std::string event_in_words(const TraceEvent& event);

}  // namespace dmebench::diagrams
