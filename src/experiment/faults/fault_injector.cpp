#include "experiment/faults/filters.hpp"

namespace dmebench::faults {
namespace {

/// A crashed site stays in the harness, and still gets its signals. A paused one gets everything late.
class FaultInjector final : public SiteFilter {
 public:
  FaultInjector(const FallibleSite& site, Host& outer) : SiteFilter(outer), site_(site) {
    std::ranges::copy_if(site.plan->faults, std::back_inserter(pending_),
                         [&](const Fault& fault) { return fault.victim == site.self; });
  }

  void start() override {
    schedule();
    inner().start();
  }

  void on_message(SiteId from, Bytes message) override {
    if (paused()) {
      held_.emplace_back(
          [this, from, bytes = std::vector(message.begin(), message.end())] { on_message(from, bytes); });
    } else if (!crashed_) {
      inner().on_message(from, message);
    }
  }

  void on_signal(std::uint64_t value) override {
    if (paused()) held_.emplace_back([this, value] { on_signal(value); });
    else inner().on_signal(value);
  }

  void send(SiteId to, Bytes message, Traffic traffic) override {
    const bool is_token = !pending_.empty() && name_of(message) == "Token";
    if (is_token && strike(FaultKind::lose_token)) tell(Notice::last_message_dropped);
    else SiteFilter::send(to, message, traffic);
  }

  bool acquired() override {
    if (strike(FaultKind::crash_holder)) {
      crash();
    } else if (const std::optional<Fault> pause = strike(FaultKind::pause_holder)) {
      tell(Notice::pause);
      paused_until_ = now() + pause->pause;
      site_.log->pauses.push_back({paused_until_ - pause->pause, paused_until_});
      mute(true);
      schedule();
    }
    return !crashed_ && !paused();
  }

  [[nodiscard]] Progress progress() const override {
    const Progress own = inner().progress();
    return crashed_ ? Progress{.completed = own.completed, .ceiling = own.ceiling, .done = true} : own;
  }
  [[nodiscard]] bool has_done_its_share() const override { return crashed_ || inner().has_done_its_share(); }

 private:
  [[nodiscard]] bool paused() const { return paused_until_ != kNever; }
  void tell(Notice notice) { inner().on_notice(notice, site_.self); }

  void on_timer() override {
    if (strike(FaultKind::crash) || strike(FaultKind::crash_idle)) crash();
    if (now() >= paused_until_) {
      tell(Notice::resume);
      paused_until_ = kNever;
      mute(crashed_);
      for (const std::function<void()>& event : std::exchange(held_, {})) event();
    }
    schedule();
  }

  void schedule() {
    Duration next = paused_until_;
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
    site_.log->strikes.push_back(now());
    return fault;
  }

  void crash() {
    crashed_ = true;
    mute(true);
    tell(Notice::crash);
  }

  FallibleSite site_;
  std::vector<Fault> pending_;
  bool crashed_ = false;
  Duration paused_until_ = kNever;
  std::vector<std::function<void()>> held_;
};

}  // namespace

std::unique_ptr<SiteFilter> make_fault_injector(const FallibleSite& site, Host& outer) {
  return std::make_unique<FaultInjector>(site, outer);
}

}  // namespace dmebench::faults
