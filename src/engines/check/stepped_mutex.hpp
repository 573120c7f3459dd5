#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "dmebench/mutex_algorithm.hpp"
#include "dmebench/site_set.hpp"
#include "engines/check/model.hpp"

namespace dmebench {

enum class SitePhase : std::uint8_t { idle, waiting, executing, crashed };

/// The form of the algorithm that runs when sites may crash, or when they may not.
inline const MutexInfo& form_of(const MutexInfo& algorithm, bool faults) {
  return faults && algorithm.under_faults != nullptr ? *algorithm.under_faults : algorithm;
}

/// One site of a mutex algorithm, moved one step at a time by the checker or by a scenario. A step takes in the
/// messages that the site sends to itself, and returns those for others. It throws if the algorithm does, or if
/// the algorithm breaks the rules of its interface.
class SteppedMutex final : private MutexLink {
 public:
  SteppedMutex(const MutexInfo& info, SiteId self, const Setup& setup);

  std::vector<Outgoing> start();
  std::vector<Outgoing> request();
  std::vector<Outgoing> leave();
  std::vector<Outgoing> receive(SiteId from, Bytes message);
  std::vector<Outgoing> suspect(SiteId peer);
  /// The site takes no step after this one, and sends nothing in it.
  std::vector<Outgoing> crash();

  [[nodiscard]] SitePhase phase() const { return progress_.phase; }
  [[nodiscard]] bool started() const { return progress_.started; }
  [[nodiscard]] bool crashed() const { return progress_.phase == SitePhase::crashed; }
  [[nodiscard]] bool suspects(SiteId peer) const { return progress_.suspected.contains(peer); }
  [[nodiscard]] std::uint32_t requests() const { return progress_.requests; }
  [[nodiscard]] const MutexAlgorithm& algorithm() const { return *algorithm_; }

  void save(Writer& writer) const;
  void load(Reader& reader);

  /// A message is its type's number, and then its payload.
  static MessageType type_of(Bytes message) { return static_cast<MessageType>(message.front()); }
  static Bytes payload_of(Bytes message) { return message.subspan(1); }

 private:
  struct Progress {
    SitePhase phase = SitePhase::idle;
    bool started = false;
    std::uint32_t requests = 0;
    SiteSet suspected;
  };

  void transmit(SiteId to, MessageType type, Writer& draft) override;
  std::vector<Outgoing> finish_step();
  void enter_if_granted();

  Progress progress_;
  std::vector<Outgoing> sent_;
  std::deque<MessageBytes> to_self_;
  std::unique_ptr<MutexAlgorithm> algorithm_;
};

}  // namespace dmebench
