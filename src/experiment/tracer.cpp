#include "experiment/tracer.hpp"

namespace dmebench::inline experiment {

void Tracer::mark(EventKind kind, Duration time, std::string label) {
  if (!cause_) cause_ = events_->size();
  events_->push_back({.kind = kind, .site = self_, .time = time, .label = std::move(label)});
}

void Tracer::message(EventKind kind, Duration time, SiteId peer, MessageType type, Bytes payload) {
  mark(kind, time, message_names_.at(type));
  TraceEvent& event = events_->back();
  event.peer = peer;
  event.message = (kind == EventKind::send ? sent_ : received_)[peer]++;
  event.contents = fields_of_(type, payload);
}

void Tracer::lose_last_message() {
  TraceEvent& send = events_->back();
  --sent_[send.peer];  // the receiver will not count it
  send.message = --lost_;
  TraceEvent loss = send;
  loss.kind = EventKind::lose;
  std::swap(loss.site, loss.peer);
  events_->push_back(std::move(loss));
}

void Tracer::settle(std::vector<Field> state) {
  if (cause_) (*events_)[*std::exchange(cause_, std::nullopt)].state = std::move(state);
}

}  // namespace dmebench::inline experiment
