#pragma once

#include <functional>
#include <map>
#include <optional>

#include "dmebench/messages.hpp"
#include "experiment/trace.hpp"

namespace dmebench::inline experiment {

/// Writes one site's events into a trace.
class Tracer {
 public:
  using FieldsOf = std::function<std::vector<Field>(MessageType, Bytes)>;

  Tracer(TraceEvents& events, std::vector<std::string> message_names, FieldsOf fields_of, SiteId self)
      : events_(&events), message_names_(std::move(message_names)), fields_of_(std::move(fields_of)), self_(self) {}

  void mark(EventKind kind, Duration time, std::string label = {});
  /// Channels are FIFO, so both ends give a message the same number by counting.
  void message(EventKind kind, Duration time, SiteId peer, MessageType type, Bytes payload);
  /// The message just sent will never arrive.
  void lose_last_message();
  /// Gives the state to the event that set off the handlers that have just run.
  void settle(std::vector<Field> state);

 private:
  TraceEvents* events_;
  std::vector<std::string> message_names_;
  FieldsOf fields_of_;
  SiteId self_;
  std::map<SiteId, std::uint32_t> sent_;
  std::map<SiteId, std::uint32_t> received_;
  std::uint32_t lost_ = 0;  // counts down, to keep clear of the other numbers
  std::optional<std::size_t> cause_;
};

}  // namespace dmebench::inline experiment
