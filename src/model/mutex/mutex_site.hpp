#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "dmebench/mutex_algorithm.hpp"
#include "model/experiment.hpp"
#include "model/mutex/load.hpp"
#include "model/mutex/tally.hpp"
#include "model/tracer.hpp"

namespace dmebench {

/// Follows a site's entries, in runs where sites can fail.
class EntryWatcher {
 public:
  /// Says whether the site goes on running.
  virtual bool on_entry(std::uint64_t number, Duration time) = 0;
  virtual void on_exit(Duration time) = 0;
  virtual void on_new_generation() = 0;

 protected:
  ~EntryWatcher() = default;
};

/// Takes one site through idle, requesting and executing, around its instance of the algorithm.
class MutexSite final : public SiteProgram, private MutexLink {
 public:
  MutexSite(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally);

  /// Before start(): takes the state of an instance that has started already.
  void go_on_from(const MutexAlgorithm& earlier);

  void start() override;
  void on_message(SiteId from, Bytes message) override;
  void on_alarm() override;
  void on_signal(std::uint64_t value) override;
  [[nodiscard]] Pulse pulse() const override;
  void stop() override;

  // For runs where sites can fail.
  void set_watcher(EntryWatcher& watcher) { watcher_ = &watcher; }
  /// Gives the algorithm news from its failure detector.
  void tell(std::string news, const std::function<void(MutexAlgorithm&)>& call);
  void mark(EventKind kind, std::string label = {});
  void lose_last_message();
  void crash();
  /// Says whether the site has served all its arrivals, or at high load its part of the run's least entries.
  [[nodiscard]] bool has_had_its_share() const;
  /// The site makes no more requests. One that is pending is still counted, but not timed.
  void stop_asking();

 private:
  enum class State : std::uint8_t { idle, requesting, executing, crashed };

  void transmit(SiteId to, MessageType type, Writer& draft) override;
  RemoteMemory& memory() override { return memory_ != nullptr ? *memory_ : MutexLink::memory(); }
  void begin_generation(std::uint32_t generation) override;

  void send(SiteId to, MessageType type, Writer& draft);
  [[gnu::noinline]] void keep_own_message(MessageType type, Bytes payload);
  void request();
  /// Acts on what a handler left behind: messages to itself, and a grant.
  void settle();
  void deliver_own_messages();
  [[gnu::noinline]] void drain_own_messages();
  /// Says whether the site goes on running.
  bool enter();
  [[gnu::noinline]] void hold();
  void leave(Duration now);
  void expect(Duration arrival);

  [[gnu::cold, gnu::noinline]] void send_traced(SiteId to, MessageType type, Writer& draft);
  [[gnu::cold, gnu::noinline]] void trace(EventKind kind, Duration time);
  [[gnu::cold, gnu::noinline]] void trace_message(EventKind kind, SiteId peer, MessageType type, Bytes payload);
  [[gnu::cold, gnu::noinline]] void trace_state();

  const MutexPlan* plan_;
  Host* host_;
  Tally* tally_;
  /// A one-sided lock sends no messages, so the baton is the data that it protects.
  RemoteMemory* memory_;
  std::unique_ptr<Load> load_;
  std::unique_ptr<MutexAlgorithm> algorithm_;
  std::unique_ptr<Tracer> tracer_;
  EntryWatcher* watcher_ = nullptr;

  State state_ = State::idle;
  Baton baton_;
  /// The latest baton heard of a generation that this site has yet to begin.
  Baton early_baton_;
  /// Until then the requests of a new generation are still in flight, as at the start of the run.
  Duration generation_settles_at_{};
  Visit visit_;
  SiteSummary summary_;
  std::uint64_t handled_before_request_ = 0;
  bool has_started_ = false;
  bool entered_for_free_ = false;
  /// The site has its next request ready, and makes it once it has heard from another.
  bool awaiting_rivals_ = false;
  Writer own_messages_;
  Writer own_messages_in_hand_;
};

}  // namespace dmebench
