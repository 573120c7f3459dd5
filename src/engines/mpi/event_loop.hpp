#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "engines/mpi/termination_detector.hpp"
#include "engines/mpi/waiter.hpp"
#include "experiment/message_queue.hpp"

namespace dmebench::mpi {

/// One rank's event loop for one run: it feeds its site messages and alarms, and answers site 0's polls.
class EventLoop final : private Host {
 public:
  /// `detector` is null except at site 0, and `memory` unless the point is one-sided.
  EventLoop(Experiment& experiment, SiteId self, const ClockModel& clock, Mailbox& mailbox, Waiter& waiter,
            TerminationDetector* detector, RemoteMemory* memory);

  /// From site 0's `go` until the run is over everywhere.
  void run();

 private:
  Duration now() override { return last_now_ = clock_.now(); }
  void send(SiteId to, Bytes message, Traffic traffic) override;
  void set_alarm(Duration at) override { alarm_ = stage_ == Stage::running ? at : kNever; }
  void signal(SiteId to, std::uint64_t value) override;
  void signal_when_quiet(SiteId to, std::uint64_t value) override;
  void finish() override;
  RemoteMemory* remote_memory() override { return memory_; }

  Bytes with_due_time(SiteId to, Bytes message);
  void await_start();
  void serve();
  void idle();
  [[nodiscard]] Duration site_deadline() const { return std::min({alarm_, delayed_.next_due(), answer_at_}); }
  void run_due_work();
  void handle(const Letter& letter);
  void accept(const Letter& letter, Traffic traffic);
  void hold_until_due(Letter letter, Traffic traffic);
  void deliver(SiteId from, Bytes message, Traffic traffic);
  void deliver_delayed();
  void enter_stage(Stage stage);
  void answer_poll();
  void guarded(auto action);

  SiteId self_;
  Mailbox* mailbox_;
  Waiter* waiter_;
  TerminationDetector* detector_;
  RemoteMemory* memory_;
  RunClock clock_;
  Channels channels_;
  bool adds_delay_;
  std::unique_ptr<SiteProgram> program_;
  std::exception_ptr unbuilt_;

  Stage stage_ = Stage::running;
  bool over_ = false;
  Duration last_now_{};
  Duration alarm_ = kNever;
  /// Messages that have come over MPI, and wait out their added delay here.
  MessageQueue delayed_;
  Writer dated_;
  std::optional<SiteId> packet_to_;
  Duration packet_left_{};
  Duration last_protocol_due_{};
  Duration answer_at_ = kNever;

  std::vector<std::uint64_t> weight_to_;
  std::vector<std::uint64_t> weight_from_;
  Counts counts_;

  int polls_ = 1;
  std::uint32_t empty_polls_ = 0;
  Duration idle_since_{};
};

}  // namespace dmebench::mpi
