// What happened at each site, for diagrams.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dmebench/describe.hpp"
#include "dmebench/types.hpp"

namespace dmebench::inline experiment {

enum class EventKind : std::uint8_t {
  start,
  request,
  enter,
  leave,
  send,
  receive,
  /// A message that was sent is dropped on arrival.
  lose,
  crash,
  pause,
  /// Anything else, said by its label.
  note,
};

struct TraceEvent {
  EventKind kind = EventKind::note;
  SiteId site = 0;
  Duration time{};
  /// For send, receive and lose: the other site, and a number that only the message's two ends share on that channel.
  SiteId peer = 0;
  std::uint32_t message = 0;
  /// The message's type, or the note.
  std::string label;
  std::vector<Field> contents;
  /// The site's state once the handler has returned. Empty if it is as at the site's event before.
  std::vector<Field> state;
};

/// The events of each site are in their order. Sites may be interleaved in any way.
using TraceEvents = std::vector<TraceEvent>;

/// A graph to draw.
struct NamedGraph {
  struct Node {
    std::string name;
    bool resource = false;
    bool deadlocked = false;
    bool victim = false;
  };
  std::string title;
  std::vector<Node> nodes;
  std::vector<std::pair<std::size_t, std::size_t>> arcs;
};

}  // namespace dmebench::inline experiment
