#include "engines/check/stepped_mutex.hpp"

#include <stdexcept>

namespace dmebench {

SteppedMutex::SteppedMutex(const MutexInfo& info, SiteId self, const Setup& setup)
    : MutexLink(self, setup, sizeof(MessageType)), algorithm_(info.make(*this)) {}

std::vector<Outgoing> SteppedMutex::start() {
  progress_.started = true;
  algorithm_->start();
  return finish_step();
}

std::vector<Outgoing> SteppedMutex::request() {
  progress_.phase = SitePhase::waiting;
  ++progress_.requests;
  algorithm_->request();
  return finish_step();
}

std::vector<Outgoing> SteppedMutex::leave() {
  progress_.phase = SitePhase::idle;
  algorithm_->release();
  return finish_step();
}

std::vector<Outgoing> SteppedMutex::receive(SiteId from, Bytes message) {
  algorithm_->receive(from, type_of(message), payload_of(message));
  return finish_step();
}

std::vector<Outgoing> SteppedMutex::suspect(SiteId peer) {
  progress_.suspected.insert(peer);
  algorithm_->suspect(peer);
  return finish_step();
}

std::vector<Outgoing> SteppedMutex::crash() {
  progress_ = {.phase = SitePhase::crashed, .started = true};
  return {};
}

/// What a crashed site knew makes no difference, so it has only one state.
void SteppedMutex::save(Writer& writer) const {
  encode(writer, progress_);
  if (!crashed()) algorithm_->save(writer);
}

void SteppedMutex::load(Reader& reader) {
  decode(reader, progress_);
  if (!crashed()) algorithm_->load(reader);
  // A step that threw may have left these behind.
  sent_.clear();
  to_self_.clear();
  static_cast<void>(take_grant());
}

void SteppedMutex::transmit(SiteId to, MessageType type, Writer& draft) {
  *draft.data() = std::byte{type};
  MessageBytes message(draft.bytes().begin(), draft.bytes().end());
  if (to == self()) to_self_.push_back(std::move(message));
  else sent_.push_back({to, std::move(message)});
}

std::vector<Outgoing> SteppedMutex::finish_step() {
  constexpr int kMostToSelf = 10'000;
  enter_if_granted();
  for (int handled = 0; !to_self_.empty(); ++handled) {
    if (handled == kMostToSelf) throw std::logic_error("it sends messages to itself without end");
    const MessageBytes message = std::move(to_self_.front());
    to_self_.pop_front();
    algorithm_->receive(self(), type_of(message), payload_of(message));
    enter_if_granted();
  }
  return std::exchange(sent_, {});
}

void SteppedMutex::enter_if_granted() {
  if (!take_grant()) return;
  if (progress_.phase == SitePhase::idle) throw std::logic_error("it entered without asking");
  if (progress_.phase == SitePhase::executing) throw std::logic_error("it entered twice for one request");
  progress_.phase = SitePhase::executing;
}

}  // namespace dmebench
