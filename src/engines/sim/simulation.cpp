#include "engines/sim/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <queue>

#include "base/error.hpp"
#include "base/text.hpp"
#include "experiment/message_queue.hpp"
#include "experiment/watchdog.hpp"
#include "os/cores.hpp"
#include "os/crash_note.hpp"
#include "os/interrupt.hpp"
#include "os/machine.hpp"

namespace dmebench::sim {
namespace {

/// The least time that a message takes, and that a site takes between two alarms, so that time always moves.
constexpr Duration kTick{1};

class Simulation {
 public:
  explicit Simulation(Experiment& experiment)
      : experiment_(&experiment), channels_(experiment.network(), experiment.seed()), watchdog_(experiment) {}

  Ending run() {
    try {
      for (current_ = 0; current_ < experiment_->sites(); ++current_) {
        Site& site = *sites_.emplace_back(std::make_unique<Site>(*this, current_));
        site.program = experiment_->make_site(current_, site);
      }
      for (SiteId site = 0; site < experiment_->sites(); ++site) program(site).start();
      const Ending ending = run_events();
      for (SiteId site = 0; site < experiment_->sites(); ++site) program(site).stop();
      return ending;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      failure_ = fmt::format("at site {}: {}", current_, error.what());
      return Ending::failed;
    }
  }

  [[nodiscard]] const std::string& failure() const { return failure_; }
  [[nodiscard]] std::uint64_t events() const { return events_; }

 private:
  struct Signal {
    SiteId to;
    std::uint64_t value;
  };
  struct Alarm {
    Duration at;
    std::uint64_t sequence;
    SiteId site;
    friend auto operator<=>(const Alarm&, const Alarm&) = default;
  };

  struct Site final : Host {
    Site(Simulation& owner, SiteId id) : simulation(&owner), self(id) {}

    Duration now() override { return simulation->now_; }
    void send(SiteId to, Bytes message, Traffic traffic) override {
      const Duration due = std::max(simulation->channels_.arrival(self, to, now()), now() + kTick);
      simulation->messages_.push({due, self, to, traffic}, message);
      if (traffic == Traffic::protocol) ++simulation->in_flight_;
    }
    void set_alarm(Duration at) override {
      alarm = ++simulation->alarms_set_;
      if (at != kNever) simulation->alarms_.push({std::max({at, now(), last_rung + kTick}), alarm, self});
    }
    void signal(SiteId to, std::uint64_t value) override { simulation->signals_.push_back({to, value}); }
    void signal_when_quiet(SiteId to, std::uint64_t value) override { simulation->quiet_signal_ = {to, value}; }
    void finish() override { simulation->finished_ = true; }

    Simulation* simulation;
    SiteId self;
    std::unique_ptr<SiteProgram> program;
    std::uint64_t alarm = 0;  // the sequence number of the alarm that has not been replaced
    Duration last_rung = -kTick;
  };

  SiteProgram& program(SiteId site) {
    current_ = site;
    return *sites_[site]->program;
  }

  Ending run_events() {
    Duration next_look = watchdog_.period();
    for (;; ++events_) {
      if (events_ % 1024 == 0 && os::interrupted()) return Ending::interrupted;
      if (finished_ && in_flight_ == 0) return Ending::finished;
      if (pass_signal()) continue;

      const Duration message_due = messages_.next_due();
      const Duration alarm_due = finished_ || alarms_.empty() ? kNever : alarms_.top().at;
      const Duration next = std::min(message_due, alarm_due);
      if (next == kNever) return total_progress().done ? Ending::finished : Ending::stalled;
      if (next > next_look) {
        if (const std::optional<Ending> ending = look(next_look)) return *ending;
        next_look += watchdog_.period();
        continue;
      }
      now_ = next;
      if (message_due <= alarm_due) deliver();
      else ring();
    }
  }

  std::optional<Ending> look(Duration time) {
    const TotalProgress all = total_progress();
    if ((finished_ || quiet_signal_) && watchdog_.gives_up_on_quiet(all)) return Ending::restless;
    if (finished_) return std::nullopt;
    const std::optional<Ending> ending = watchdog_.judge(time, all, in_flight_ == 0);
    finished_ = ending == Ending::finished;
    return finished_ ? std::nullopt : ending;
  }

  bool pass_signal() {
    if (quiet_signal_ && in_flight_ == 0) signals_.push_back(*std::exchange(quiet_signal_, std::nullopt));
    if (signals_.empty()) return false;
    const Signal signal = signals_.front();
    signals_.pop_front();
    program(signal.to).on_signal(signal.value);
    return true;
  }

  void deliver() {
    messages_.pop([&](const MessageQueue::Envelope& envelope, Bytes body) {
      if (envelope.traffic == Traffic::protocol) --in_flight_;
      program(envelope.to).on_message(envelope.from, body);
    });
  }

  void ring() {
    const Alarm alarm = alarms_.top();
    alarms_.pop();
    if (sites_[alarm.site]->alarm != alarm.sequence) return;
    sites_[alarm.site]->last_rung = now_;
    program(alarm.site).on_alarm();
  }

  [[nodiscard]] TotalProgress total_progress() const {
    TotalProgress all;
    for (const auto& site : sites_) all.add(site->program->progress());
    return all;
  }

  Experiment* experiment_;
  Channels channels_;
  Watchdog watchdog_;
  std::vector<std::unique_ptr<Site>> sites_;
  SiteId current_ = 0;
  Duration now_{};
  MessageQueue messages_;
  std::uint64_t in_flight_ = 0;
  std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> alarms_;
  std::uint64_t alarms_set_ = 0;
  std::deque<Signal> signals_;
  std::optional<Signal> quiet_signal_;
  bool finished_ = false;
  std::uint64_t events_ = 0;
  std::string failure_;
};

}  // namespace

std::optional<Outcome> simulate(std::unique_ptr<Experiment> experiment) {
  Ending ending{};
  std::string failure;
  std::uint64_t events = 0;
  {
    Simulation simulation(*experiment);
    ending = simulation.run();
    failure = simulation.failure();
    events = simulation.events();
  }
  std::optional<Outcome> outcome = conclude(std::move(experiment), ending, failure);
  if (outcome) outcome->events = events;
  return outcome;
}

SimEngine::SimEngine(std::span<const Point> points) : points_(points), room_(os::allowed_cpus().size()) {
  if (const double quota = os::cpu_quota().cpus; quota > 0)
    room_ = std::min(room_, static_cast<std::size_t>(std::ceil(quota)));
  constexpr double kGibibyte = 1 << 30;
  const double available = os::available_memory();
  for (const Point& point : points) {
    const double needed = point.make({})->memory_estimate();
    if (needed > available) {
      throw InputError("{} would need about {:.1f} GiB of memory, and {:.1f} GiB is available", point.key.name(),
                       needed / kGibibyte, available / kGibibyte);
    }
    room_ = static_cast<std::size_t>(std::clamp(available / 2 / needed, 1.0, static_cast<double>(room_)));
  }
}

std::optional<Outcome> SimEngine::run(std::size_t point, Trial trial) {
  const os::CrashNote note(points_[point].key.name());
  std::optional<Outcome> outcome = simulate(points_[point].make(trial));
  if (outcome) outcome->measurement.figures["message_us"] = microseconds(outcome->experiment->network().mean_delay());
  return outcome;
}

}  // namespace dmebench::sim
