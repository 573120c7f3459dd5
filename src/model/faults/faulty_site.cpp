#include "model/faults/faulty_site.hpp"

#include <functional>
#include <limits>

#include "model/faults/heartbeats.hpp"

namespace dmebench {
namespace {

// The signals that end a run, in two rounds through site 0. Those of the low load are small numbers. All sites stop
// asking together, since one that made up its share alone would do so at the cost of another load.
constexpr std::uint64_t kSiteReady = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kStopAsking = kSiteReady - 1;
constexpr std::uint64_t kAllDone = kSiteReady - 2;
constexpr std::size_t kExitsKept = 1024;

/// A crashed or paused site stays in the harness. It only stops sending and answering protocol messages.
class FaultySite final : public SiteFilter, private EntryWatcher {
 public:
  FaultySite(SiteId self, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally)
      : SiteFilter(host), self_(self), plan_(&plan), log_(&tally.faults) {
    std::ranges::copy_if(plan.faults.faults, std::back_inserter(pending_),
                         [&](const Fault& fault) { return fault.victim == self; });
    auto heartbeats = plan.algorithm->recovers() ? std::make_unique<Heartbeats>(self, plan, *this, *log_) : nullptr;
    Host& site_host = heartbeats ? static_cast<Host&>(*heartbeats) : *this;
    auto site = std::make_unique<MutexSite>(self, plan, std::move(load), site_host, tally);
    site_ = site.get();
    site_->set_watcher(*this);
    if (!heartbeats) {
      wrap(std::move(site));
      return;
    }
    heartbeats->report_to(*site_);
    heartbeats->wrap(std::move(site));
    wrap(std::move(heartbeats));
  }

  void start() override {
    schedule();
    inner().start();
  }

  void on_message(SiteId from, Bytes message) override {
    if (paused_until_ != kNever) {
      held_.emplace_back(
          [this, from, bytes = std::vector(message.begin(), message.end())] { on_message(from, bytes); });
    } else if (!crashed_ && !all_done_) {
      inner().on_message(from, message);
      report_if_ready();
    }
  }

  void on_alarm() override {
    SiteFilter::on_alarm();
    report_if_ready();
  }

  void on_signal(std::uint64_t value) override {
    if (value == kAllDone) all_done_ = true;
    else if (value == kSiteReady) count_ready_site();
    else if (value == kStopAsking) close();
    else if (paused_until_ != kNever) held_.emplace_back([this, value] { on_signal(value); });
    else inner().on_signal(value);
  }

  void send(SiteId to, Bytes message, Traffic traffic) override {
    const bool is_token = !pending_.empty() && traffic == Traffic::protocol &&
                          plan_->algorithm->message_names[Baton::type_in(message)] == "Token";
    if (is_token && strike(FaultKind::lose_token)) site_->lose_last_message();
    else SiteFilter::send(to, message, traffic);
  }

  [[nodiscard]] Pulse pulse() const override {
    Pulse pulse = inner().pulse();
    if (!plan_->faults.faults.empty()) pulse.done = false;  // signals end the run, and sooner
    return pulse;
  }

  void stop() override {
    inner().stop();
    log_->tenures.insert(log_->tenures.end(), tenures_.begin(), tenures_.end());
  }

 private:
  bool on_entry(std::uint64_t number, Duration time) override {
    const std::uint32_t generation = Baton::generation_of(number);
    if (tenures_.empty() || tenures_.back().generation != generation) {
      tenures_.push_back({.site = self_, .generation = generation, .first_entry = time});
    }
    ++tenures_.back().entries;
    tenures_.back().highest_number = Baton::place_of(number);
    // One entry past the end closes a gap that outlasted the run. More would only widen the bins.
    if (!std::exchange(entered_past_end_, time > plan_->faults.end)) log_->timeline.add(time);

    if (strike(FaultKind::crash_holder)) {
      crash();
    } else if (const std::optional<Fault> pause = strike(FaultKind::pause_holder)) {
      site_->mark(EventKind::pause);
      paused_until_ = time + pause->pause;
      mute(true);
      schedule();
    }
    return !crashed_ && paused_until_ == kNever;
  }

  void on_exit(Duration time) override {
    Tenure& tenure = tenures_.back();
    if (tenure.exits.size() < kExitsKept) tenure.exits.push_back(time);
    else tenure.exits[tenure.entries % kExitsKept] = time;
  }

  /// With no faults planted, only a false suspicion does this. The baton starts afresh, so the load cannot go on.
  void on_new_generation() override {
    if (plan_->faults.faults.empty()) site_->stop_asking();
  }

  void on_timer() override {
    if (strike(FaultKind::crash) || strike(FaultKind::crash_idle)) crash();
    if (now() >= paused_until_) {
      site_->mark(EventKind::note, "resumes");
      paused_until_ = kNever;
      mute(crashed_);
      for (const std::function<void()>& event : std::exchange(held_, {})) event();
    }
    past_end_ = now() >= plan_->faults.end;
    schedule();
  }

  void schedule() {
    Duration next = std::min(paused_until_, past_end_ || plan_->faults.faults.empty() ? kNever : plan_->faults.end);
    for (const Fault& fault : pending_) {
      if (fault.kind == FaultKind::crash || fault.kind == FaultKind::crash_idle) next = std::min(next, *fault.at);
    }
    set_timer(next);
  }

  /// Takes a fault of this kind whose time has come, if there is one.
  std::optional<Fault> strike(FaultKind kind) {
    const auto due =
        std::ranges::find_if(pending_, [&](const Fault& fault) { return fault.kind == kind && *fault.at <= now(); });
    if (due == pending_.end()) return std::nullopt;
    const Fault fault = *due;
    pending_.erase(due);
    log_->strikes.push_back(now());
    return fault;
  }

  void crash() {
    crashed_ = true;
    mute(true);
    site_->crash();
  }

  void close() {
    closed_ = true;
    reported_ = false;
    site_->stop_asking();
    report_if_ready();
  }

  void report_if_ready() {
    if (!past_end_ || reported_) return;
    reported_ = closed_ ? site_->pulse().done : crashed_ || site_->has_had_its_share();
    if (reported_) signal(0, kSiteReady);
  }

  void count_ready_site() {
    if (++reports_ % plan_->setup.sites != 0) return;
    const bool first_round = reports_ == plan_->setup.sites;
    for (SiteId site = 0; site < plan_->setup.sites; ++site) signal(site, first_round ? kStopAsking : kAllDone);
    if (!first_round) finish();
  }

  SiteId self_;
  const MutexPlan* plan_;
  FaultLog* log_;
  MutexSite* site_;
  std::vector<Fault> pending_;
  std::vector<Tenure> tenures_;

  bool crashed_ = false;
  Duration paused_until_ = kNever;
  std::vector<std::function<void()>> held_;

  bool past_end_ = false;
  bool entered_past_end_ = false;
  bool closed_ = false;
  bool reported_ = false;
  bool all_done_ = false;
  SiteId reports_ = 0;
};

}  // namespace

std::unique_ptr<SiteProgram> make_faulty_site(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load,
                                              Host& host, Tally& tally) {
  return std::make_unique<FaultySite>(site, plan, std::move(load), host, tally);
}

}  // namespace dmebench
