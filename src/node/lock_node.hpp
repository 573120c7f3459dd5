// The only code that drives a mutex algorithm. The benchmark, the checker and the warm start all use it.
#pragma once

#include <memory>

#include "dmebench/mutex_algorithm.hpp"
#include "node/loopback.hpp"

namespace dmebench::inline node {

enum class LockState : std::uint8_t { idle, requesting, executing };

/// One site running one lock. Each input is a call, which also handles the messages that the site sends to itself,
/// and throws if the algorithm does or breaks the rules of its interface.
///
/// Messages for other sites go to `outbox.send(to, type, draft)`, where the draft starts with `Outbox::kHeadroom` free
/// bytes. An outbox may also have `memory()` and `begin_generation()`, as in MutexLink.
template <class Outbox>
class LockNode final : private MutexLink {
 public:
  LockNode(const MutexInfo& info, SiteId self, const Setup& setup, Outbox& outbox)
      : MutexLink(self, setup, Outbox::kHeadroom), outbox_(&outbox), algorithm_(info.make(*this)) {}

  /// Does nothing if the node has started, as one that was loaded may have.
  void start() {
    if (!std::exchange(started_, true)) algorithm_->start();
    settle();
  }
  void request() {
    state_ = LockState::requesting;
    algorithm_->request();
    settle();
  }
  void receive(SiteId from, MessageType type, Bytes payload) {
    algorithm_->receive(from, type, payload);
    settle();
  }
  void release() {
    state_ = LockState::idle;
    algorithm_->release();
    settle();
  }

  // What a failure detector says.
  void suspect(SiteId peer) {
    algorithm_->suspect(peer);
    settle();
  }
  void trust(SiteId peer) {
    algorithm_->trust(peer);
    settle();
  }
  void notice_lost_message() {
    algorithm_->notice_lost_message();
    settle();
  }

  [[nodiscard]] LockState state() const { return state_; }
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] const MutexAlgorithm& algorithm() const { return *algorithm_; }

  void save(Writer& writer) const {
    encode(writer, state_);
    encode(writer, started_);
    algorithm_->save(writer);
  }
  void load(Reader& reader) {
    decode(reader, state_);
    decode(reader, started_);
    algorithm_->load(reader);
    // A call that threw may have left these behind.
    loopback_.clear();
    static_cast<void>(take_grant());
  }

 private:
  [[gnu::flatten]] void transmit(SiteId to, MessageType type, Writer& draft) override {
    if (to == self()) loopback_.push(type, draft.bytes().subspan(Outbox::kHeadroom));
    else outbox_->send(to, type, draft);
  }
  RemoteMemory& memory() override {
    if constexpr (requires { outbox_->memory(); }) {
      if (outbox_->memory() != nullptr) return *outbox_->memory();
    }
    return MutexLink::memory();
  }
  void begin_generation(std::uint32_t generation) override {
    if constexpr (requires { outbox_->begin_generation(generation); }) outbox_->begin_generation(generation);
  }

  void settle() {
    constexpr std::uint64_t kMostRounds = 1'000'000;
    enter_if_granted();
    if (loopback_.empty()) return;
    loopback_.drain(kMostRounds, [this](MessageType type, Bytes payload) {
      algorithm_->receive(self(), type, payload);
      enter_if_granted();
    });
  }

  void enter_if_granted() {
    if (!take_grant()) return;
    if (state_ != LockState::requesting) refuse_entry();
    state_ = LockState::executing;
  }
  [[noreturn, gnu::noinline]] void refuse_entry() const {
    throw std::logic_error(state_ == LockState::idle ? "it entered without asking"
                                                     : "it entered twice for one request");
  }

  Outbox* outbox_;
  LockState state_ = LockState::idle;
  bool started_ = false;
  Loopback loopback_;
  std::unique_ptr<MutexAlgorithm> algorithm_;
};

}  // namespace dmebench::inline node
