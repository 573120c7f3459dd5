#include <algorithm>
#include <queue>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/random.hpp"
#include "experiment/tracer.hpp"
#include "families/deadlock/deadlock_experiment.hpp"
#include "families/deadlock/deadlock_site.hpp"
#include "families/deadlock/log_text.hpp"

namespace dmebench::deadlock {
namespace {

/// A signal is the number of a schedule's row, or this: one more site, or the schedule, has nothing left to do.
constexpr std::uint64_t kDone = ~std::uint64_t{0} >> 16;
constexpr SiteId kFirstSite = 0;
constexpr std::uint32_t kMostDoublings = 6;

/// The harness's part of a message. The clock orders the log, and no method sees it.
struct Header {
  std::uint64_t clock;
  MessageType type;
};

class MeasuredSite final : public SiteProgram, private Outbox {
 public:
  MeasuredSite(SiteId self, const DeadlockPlan& plan, Host& host, Duration backoff, WorkBudget& budget,
               std::vector<SiteFindings>& all)
      : plan_(&plan),
        host_(&host),
        budget_(&budget),
        all_findings_(&all),
        backoff_(backoff),
        random_(Random::stream(~plan.seed, self)),
        site_(self, plan, *this) {
    findings_.site = self;
    findings_.sent.resize(lock_protocol::kTypes + plan.method->message_names.size());
    site_.set_up();
    if (!plan.traced) return;
    const auto fields_of = [&plan](MessageType type, Bytes payload) {
      return with_names(plan.workload(), message_fields(*plan.method, type, payload));
    };
    tracer_.emplace(findings_.trace, message_names(*plan.method), fields_of, self);
  }

  void start() override {
    handle([&] {
      if (plan_->method->polls) next_poll_ = now_ + plan_->detect_every;
      if (tracer_) tracer_->mark(EventKind::start, now_);
      site_.start();
    });
    if (scheduled() && findings_.site == kFirstSite) host_->signal(home_of_row(0), 0);
  }

  void on_message(SiteId from, Bytes message) override {
    Reader reader(message);
    const auto header = decode<Header>(reader);
    clock_ = std::max(clock_, header.clock);
    if (header.type >= lock_protocol::kFirstControl) ++findings_.control_received;
    handle([&] {
      if (tracer_) tracer_->message(EventKind::receive, now_, from, header.type, reader.rest());
      site_.receive(from, header.type, reader.rest());
    });
  }

  void on_alarm() override {
    alarm_ = kNever;
    handle([&] {
      // A timer that is set now waits for the next alarm, so that messages get their turn.
      for (const std::uint64_t set_before = timers_set_;
           !timers_.empty() && timers_.top().at <= now_ && timers_.top().sequence < set_before;) {
        const Timer timer = timers_.top().timer;
        timers_.pop();
        site_.ring(timer);
      }
      if (next_poll_ > now_) return;
      site_.poll();
      next_poll_ = host_->now() + plan_->detect_every;
    });
  }

  void on_signal(std::uint64_t value) override {
    if (value == kDone) {
      if (++reported_done_ == plan_->sites() + (scheduled() ? 1 : 0)) host_->finish();
      return;
    }
    const std::vector<ProcessId>& turns = plan_->workload().turns;
    handle([&] { site_.take_turn(turns[value]); });
    if (findings_.over_budget) return;
    if (value + 1 < turns.size()) host_->signal_when_quiet(home_of_row(value + 1), value + 1);
    else host_->signal(kFirstSite, kDone);
  }

  [[nodiscard]] Progress progress() const override {
    return {.completed = completed_, .waiting_since = done_ ? kNever : last_completion_};
  }

  void stop() override {
    findings_.stopped_at = host_->now();
    constexpr std::size_t kNamed = 3;
    const Workload& workload = plan_->workload();
    for (const Transaction* own : site_.blocked()) {
      if (findings_.stuck.size() == kNamed) break;
      findings_.stuck.push_back(fmt::format("{} waits for {}", workload.process_name(own->waiter.attempt.process),
                                            workload.resource_name(*own->pending.begin())));
    }
    all_findings_->push_back(std::move(findings_));
  }

 private:
  struct Pending {
    Duration at;
    std::uint64_t sequence;
    Timer timer;
    friend auto operator<=>(const Pending&, const Pending&) = default;
  };

  [[nodiscard]] bool scheduled() const { return plan_->workload().kind == WorkloadKind::schedule; }
  [[nodiscard]] SiteId home_of_row(std::size_t row) const {
    return plan_->deployment->home_of(plan_->workload().turns[row]);
  }

  /// One event: all that it logs has one place in the order.
  void handle(auto event) {
    if (findings_.over_budget) return;
    ++clock_;
    now_ = host_->now();
    if (now_ >= plan_->horizon) site_.wind_down();
    crash_when_due();
    try {
      event();
    } catch (const OverBudget&) {
      findings_.over_budget = true;
      return host_->finish();
    }
    if (tracer_) tracer_->settle(with_names(plan_->workload(), site_.state()));
    // The diagram is refused past this, so memory need not grow further.
    if (findings_.trace.size() > limits::kDrawnEvents) tracer_.reset();
    if (site_.unfinished() == 0 && !std::exchange(done_, true)) host_->signal(kFirstSite, kDone);
    const Duration next = std::min(next_poll_, timers_.empty() ? kNever : timers_.top().at);
    if (next != alarm_) host_->set_alarm(alarm_ = next);
  }

  void crash_when_due() {
    const auto due = [&](const DetectorCrash& crash) { return crash.site == findings_.site && crash.at <= now_; };
    if (std::ranges::none_of(plan_->crashes, due) || std::exchange(crashed_, true)) return;
    site_.crash_method();
    if (tracer_) tracer_->mark(EventKind::note, now_, "its detector has crashed");
  }

  void count_work(std::int64_t steps) override { budget_->spend(steps); }

  void send(SiteId to, MessageType type, Bytes payload) override {
    ++findings_.sent[type];
    if (tracer_) tracer_->message(EventKind::send, now_, to, type, payload);
    if (type >= lock_protocol::kFirstControl) {
      findings_.control_bytes += payload.size();
      auto& times = findings_.control_sent_at;
      ++(times.empty() || times.back().first != now_ ? times.emplace_back(now_, 0) : times.back()).second;
    }
    draft_.reset();
    encode(draft_, Header{clock_, type});
    draft_.append(payload.data(), payload.size());
    const bool unheeded = scheduled() && !holds_up_a_row(*plan_->method, type);
    host_->send(to, draft_.bytes(), unheeded ? Traffic::background : Traffic::protocol);
  }

  void set_timer(const Timer& timer) override { timers_.push({now_ + length_of(timer), timers_set_++, timer}); }

  Duration length_of(const Timer& timer) {
    if (timer.kind == Timer::Kind::work) return plan_->hold * timer.length;
    if (timer.kind == Timer::Kind::reminder) return plan_->detect_every * timer.length;
    // At random, or victims that fell together would meet again.
    const auto longest = static_cast<std::uint64_t>(backoff_.count()) << std::min(timer.length, kMostDoublings);
    return Duration(1 + random_.below(longest));
  }

  void record(const LogEntry& entry) override {
    LogEntry& kept = findings_.log.emplace_back(entry);
    kept.order = clock_;
    kept.time = now_;
    if (tracer_ && entry.kind != LogEntry::Kind::granted && entry.kind != LogEntry::Kind::released) {
      tracer_->mark(EventKind::note, now_, entry_in_words(plan_->workload(), entry));
    }
    // An abort is progress unless the process could go on aborting for ever.
    const bool ends_anyway = !plan_->restarts || plan_->workload().endless;
    if (entry.kind == LogEntry::Kind::committed || (entry.kind == LogEntry::Kind::aborted && ends_anyway)) {
      ++completed_;
      last_completion_ = now_;
    }
  }

  const DeadlockPlan* plan_;
  Host* host_;
  WorkBudget* budget_;
  std::vector<SiteFindings>* all_findings_;
  Duration backoff_;
  Random random_;
  DeadlockSite site_;
  SiteFindings findings_;
  Writer draft_;
  std::optional<Tracer> tracer_;

  std::uint64_t clock_ = 0;
  Duration now_{};
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> timers_;
  std::uint64_t timers_set_ = 0;
  Duration next_poll_ = kNever;
  Duration alarm_ = kNever;

  std::uint64_t completed_ = 0;
  Duration last_completion_{};
  bool done_ = false;
  bool crashed_ = false;
  SiteId reported_done_ = 0;
};

}  // namespace

std::unique_ptr<SiteProgram> make_measured_site(SiteId self, const DeadlockPlan& plan, Host& host, Duration backoff,
                                                WorkBudget& budget, std::vector<SiteFindings>& findings) {
  return std::make_unique<MeasuredSite>(self, plan, host, backoff, budget, findings);
}

}  // namespace dmebench::deadlock
