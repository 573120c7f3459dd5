#pragma once

#include <vector>

#include "dmebench/site_set.hpp"
#include "engines/check/model.hpp"
#include "node/lock_node.hpp"

namespace dmebench::mutex {

/// In the order of LockState.
enum class SitePhase : std::uint8_t { idle, waiting, executing, crashed };

/// The form of the algorithm that runs when sites may crash, or when they may not.
inline const MutexInfo& form_of(const MutexInfo& algorithm, bool faults) {
  return faults && algorithm.under_faults != nullptr ? *algorithm.under_faults : algorithm;
}

/// A LockNode that the checker or a scenario moves one step at a time.
class SteppedMutex {
 public:
  SteppedMutex(const MutexInfo& info, SiteId self, const Setup& setup) : node_(info, self, setup, outbox_) {}

  void start() { node_.start(); }
  void request() {
    ++steps_.requests;
    node_.request();
  }
  void leave() { node_.release(); }
  void receive(SiteId from, Bytes message) { node_.receive(from, type_of(message), payload_of(message)); }
  void suspect(SiteId peer) {
    steps_.suspected.insert(peer);
    node_.suspect(peer);
  }
  /// The site takes no step after this one.
  void crash() { steps_ = {.crashed = true}; }
  /// The messages for other sites since the last call.
  std::vector<check::Outgoing> take_sent() { return std::exchange(outbox_.sent, {}); }

  [[nodiscard]] SitePhase phase() const {
    return crashed() ? SitePhase::crashed : static_cast<SitePhase>(node_.state());
  }
  [[nodiscard]] bool started() const { return crashed() || node_.started(); }
  [[nodiscard]] bool crashed() const { return steps_.crashed; }
  [[nodiscard]] bool suspects(SiteId peer) const { return steps_.suspected.contains(peer); }
  [[nodiscard]] std::uint32_t requests() const { return steps_.requests; }
  [[nodiscard]] const MutexAlgorithm& algorithm() const { return node_.algorithm(); }

  /// What a crashed site knew makes no difference, so it has only one state.
  void save(Writer& writer) const {
    encode(writer, steps_);
    if (!crashed()) node_.save(writer);
  }
  void load(Reader& reader) {
    decode(reader, steps_);
    if (!crashed()) node_.load(reader);
    outbox_.sent.clear();  // a step that threw may have left some
  }

  /// A message is its type's number, and then its payload.
  static MessageType type_of(Bytes message) { return static_cast<MessageType>(message.front()); }
  static Bytes payload_of(Bytes message) { return message.subspan(1); }

 private:
  struct Steps {
    bool crashed = false;
    std::uint32_t requests = 0;
    SiteSet suspected;
  };
  struct Outbox {
    static constexpr std::size_t kHeadroom = sizeof(MessageType);
    void send(SiteId to, MessageType type, Writer& draft) {
      *draft.data() = std::byte{type};
      sent.push_back({to, {draft.bytes().begin(), draft.bytes().end()}});
    }
    std::vector<check::Outgoing> sent;
  };

  Steps steps_;
  Outbox outbox_;
  LockNode<Outbox> node_;
};

}  // namespace dmebench::mutex
