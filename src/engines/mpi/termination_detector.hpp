#pragma once

#include <optional>
#include <string>

#include "engines/mpi/control.hpp"
#include "engines/mpi/mailbox.hpp"
#include "experiment/watchdog.hpp"

namespace dmebench::mpi {

/// Site 0's second job during a run: it polls the sites, to see when they are quiet, stalled or finished.
class TerminationDetector {
 public:
  TerminationDetector(const Experiment& experiment, Mailbox& mailbox);

  /// When to call look().
  [[nodiscard]] Duration next_look() const { return next_look_; }
  void look(Duration now);
  void handle(const Letter& letter, Duration now);

  /// Every site has stopped, and no message is in flight.
  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] Ending ending() const { return ending_; }
  [[nodiscard]] const std::string& failure() const { return failure_; }
  [[nodiscard]] const Mean& lateness() const { return lateness_; }

 private:
  struct Wave {
    Stage stage;
    Duration began;
    /// A wave that began before a signal was asked for says nothing of the messages sent since.
    std::optional<QuietSignal> signal;
    SiteId answers = 0;
    std::uint64_t protocol_balance = 0;
    std::uint64_t other_balance = 0;
    TotalProgress total;
    Mean lateness;
  };

  void end(Ending ending, Duration now);
  void start_wave(Duration now);
  void finish_wave(const Wave& wave, Duration now);

  SiteId sites_;
  Duration patience_;
  Mailbox* mailbox_;
  Watchdog watchdog_;
  Duration next_look_;
  Duration next_judgement_;
  Stage stage_ = Stage::running;
  std::optional<Wave> wave_;
  std::optional<QuietSignal> signal_;
  bool done_ = false;
  Ending ending_ = Ending::finished;
  std::string failure_;
  Mean lateness_;
};

}  // namespace dmebench::mpi
