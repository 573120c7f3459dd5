#pragma once

#include <memory>

#include "experiment/tracer.hpp"
#include "families/mutex/fault_recorder.hpp"
#include "families/mutex/load.hpp"
#include "families/mutex/recorder.hpp"
#include "node/lock_node.hpp"

namespace dmebench::mutex {

/// A site of the benchmark. The load says when to ask, the node runs the lock, the monitor checks that it is safe and
/// the recorder measures it. This class only passes events among them.
class MutexSite final : public SiteProgram {
 public:
  MutexSite(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally);

  /// Before start(): takes the state that a LockNode has saved.
  void go_on_from(Reader saved) { node_.load(saved); }

  void start() override;
  void on_message(SiteId from, Bytes message) override;
  void on_alarm() override;
  void on_signal(std::uint64_t value) override;
  [[nodiscard]] Progress progress() const override;
  void stop() override;
  void on_notice(Notice notice, SiteId peer) override;
  [[nodiscard]] std::string_view name_of(Bytes message) const override;
  [[nodiscard]] bool has_done_its_share() const override;

  // The node's outbox.
  static constexpr std::size_t kHeadroom = sizeof(Piggyback);
  void send(SiteId to, MessageType type, Writer& draft) {
    if (tracer_) send_traced(to, type, draft);
    else send_untraced(to, type, draft);
  }
  [[nodiscard]] RemoteMemory* memory() const { return memory_; }
  void begin_generation(std::uint32_t generation);

 private:
  [[nodiscard]] bool idle() const { return node_.state() == LockState::idle; }
  void send_untraced(SiteId to, MessageType type, Writer& draft) {
    const Bytes message = draft.bytes();
    recorder_.sent(monitor_.latest().phase, type, message.size() - kHeadroom);
    monitor_.latest().write(draft.data(), type);
    host_->send(to, message, Traffic::protocol);
  }
  void request();
  /// Ends each event: enters if the node has let the site in.
  void settle();
  void enter();
  [[gnu::noinline]] void hold_without_alarm(Duration until);
  void leave(Duration now);

  [[gnu::cold, gnu::noinline]] void send_traced(SiteId to, MessageType type, Writer& draft);
  [[gnu::cold, gnu::noinline]] void mark(EventKind kind, std::string label = {});
  [[gnu::cold, gnu::noinline]] void trace(EventKind kind, Duration time);
  [[gnu::cold, gnu::noinline]] void trace_message(EventKind kind, SiteId peer, MessageType type, Bytes message);
  [[gnu::cold, gnu::noinline]] void trace_state();

  const MutexPlan* plan_;
  Host* host_;
  /// A one-sided lock sends no messages, so the piggyback is the data that it protects.
  RemoteMemory* memory_;
  /// The site has acted on the node's grant.
  bool inside_ = false;
  std::unique_ptr<Load> load_;
  SafetyMonitor monitor_;
  Recorder recorder_;
  /// Null unless sites can fail.
  std::unique_ptr<FaultRecorder> fault_recorder_;
  std::unique_ptr<Tracer> tracer_;
  LockNode<MutexSite> node_;
};

}  // namespace dmebench::mutex
