#pragma once

#include <memory>
#include <optional>

#include "dmebench/mutex_algorithm.hpp"
#include "model/experiment.hpp"
#include "model/mutex/load.hpp"
#include "model/mutex/tally.hpp"
#include "model/mutex/tracer.hpp"

namespace dmebench {

/// Takes one site through idle, requesting and executing, around its instance of the algorithm.
class MutexSite final : public SiteProgram, private MutexLink {
 public:
  MutexSite(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally);

  void start() override;
  void on_message(SiteId from, Bytes message) override;
  void on_alarm() override;
  void on_signal(std::uint64_t value) override;
  [[nodiscard]] Pulse pulse() const override;
  void stop() override;

 private:
  enum class State : std::uint8_t { idle, requesting, executing };

  void transmit(SiteId to, MessageType type, Writer& draft) override;

  void request();
  /// Acts on what a handler left behind: messages to itself, and a grant.
  void settle();
  void deliver_own_messages();
  void enter();
  void leave(Duration now);
  void expect(Duration arrival);

  const MutexPlan* plan_;
  Host* host_;
  Tally* tally_;
  std::unique_ptr<Load> load_;
  std::unique_ptr<MutexAlgorithm> algorithm_;
  std::unique_ptr<Tracer> tracer_;

  State state_ = State::idle;
  Baton baton_;
  Visit visit_;
  SiteSummary summary_;
  std::uint64_t handled_before_request_ = 0;
  bool entered_for_free_ = false;
  /// The site has its next request ready, and makes it once it has heard from another.
  bool awaiting_rivals_ = false;
  Writer own_messages_;
  Writer own_messages_in_hand_;
};

}  // namespace dmebench
