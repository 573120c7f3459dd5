#include "engines/mpi/termination_detector.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/interrupt.hpp"

namespace dmebench::mpi {
namespace {

/// Keeps Ctrl-C prompt when the watchdog's period is long.
constexpr Duration kLongestLookGap = std::chrono::milliseconds(100);
/// A rank that leaves a poll unanswered for this much longer than a stall takes is stuck inside a handler.
constexpr Duration kDeafness = std::chrono::seconds(60);

}  // namespace

TerminationDetector::TerminationDetector(const Experiment& experiment, Mailbox& mailbox)
    : sites_(experiment.sites()),
      patience_(experiment.patience()),
      mailbox_(&mailbox),
      watchdog_(experiment),
      next_look_(std::min(watchdog_.period(), kLongestLookGap)),
      next_judgement_(watchdog_.period()) {}

void TerminationDetector::look(Duration now) {
  next_look_ = now + std::min(watchdog_.period(), kLongestLookGap);
  if (os::interrupted()) end(Ending::interrupted, now);
  if (!wave_ && now >= next_judgement_) start_wave(now);
  if (wave_ && now - wave_->began > patience_ + kDeafness) {
    fmt::print(stderr, "dmebench: {} of {} ranks have not answered for {:.0f} s, so the run is incomplete\n",
               sites_ - wave_->answers, sites_, seconds(now - wave_->began));
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(Exit::incomplete));
  }
}

void TerminationDetector::handle(const Letter& letter, Duration now) {
  if (letter.tag == Tag::finish) {
    end(Ending::finished, now);
  } else if (letter.tag == Tag::failure) {
    if (failure_.empty()) failure_ = fmt::format("at site {}: {}", letter.from, letter.read<std::string>());
    end(Ending::failed, now);
  } else if (letter.tag == Tag::signal_when_quiet) {
    signal_ = letter.read<QuietSignal>();
  } else {
    const auto counts = letter.read<Counts>();
    if (counts.interrupted) end(Ending::interrupted, now);
    Wave& wave = wave_.value();
    wave.protocol_balance += counts.protocol_balance;
    wave.other_balance += counts.other_balance;
    wave.total.add(counts.progress);
    wave.lateness.merge(counts.lateness);
    if (++wave.answers == sites_) finish_wave(*std::exchange(wave_, std::nullopt), now);
  }
  if (!wave_ && !done_ && (signal_ || stage_ != Stage::running)) start_wave(now);
}

void TerminationDetector::end(Ending ending, Duration now) {
  ending_ = std::max(ending_, ending);
  stage_ = std::max(stage_, ending == Ending::finished ? Stage::draining : Stage::discarding);
  next_judgement_ = now;
}

void TerminationDetector::start_wave(Duration now) {
  wave_ = Wave{.stage = stage_, .began = now, .signal = signal_};
  for (SiteId site = 0; site < sites_; ++site) mailbox_->send_value(site, Tag::poll, stage_);
}

void TerminationDetector::finish_wave(const Wave& wave, Duration now) {
  lateness_ = wave.lateness;
  const bool quiet = wave.protocol_balance == 0;
  done_ = wave.stage != Stage::running && quiet && wave.other_balance == 0;
  if (done_ || wave.stage != stage_ || stage_ == Stage::discarding) return;
  const bool running = stage_ == Stage::running;
  if (running && quiet && wave.signal) {
    mailbox_->send_value(wave.signal->to, Tag::quiet_signal, wave.signal->value);
    signal_.reset();
  }
  if (wave.began < next_judgement_) return;
  next_judgement_ = wave.began + watchdog_.period();
  next_look_ = std::min(next_look_, next_judgement_);
  if ((!running || signal_) && watchdog_.gives_up_on_quiet(wave.total)) {
    end(Ending::restless, now);
  } else if (running) {
    if (const std::optional<Ending> ending = watchdog_.judge(wave.began, wave.total, quiet)) end(*ending, now);
  }
}

}  // namespace dmebench::mpi
