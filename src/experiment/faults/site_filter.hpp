#pragma once

#include <algorithm>
#include <memory>

#include "experiment/experiment.hpp"

namespace dmebench::faults {

/// Stands between a site and its host, as a host to the one and a site to the other. By itself it passes
/// everything on, and adds a timer of its own to the site's alarm.
class SiteFilter : public SiteProgram, public Host {
 public:
  explicit SiteFilter(Host& outer) : outer_(&outer) {}

  /// `inner` has this filter as its host.
  void wrap(std::unique_ptr<SiteProgram> inner) { inner_ = std::move(inner); }

  void start() override { inner_->start(); }
  void on_message(SiteId from, Bytes message) override { inner_->on_message(from, message); }
  void on_signal(std::uint64_t value) override { inner_->on_signal(value); }
  void on_alarm() override {
    const Duration time = now();
    if (timer_ <= time) {
      timer_ = kNever;
      on_timer();
    } else if (!muted_ && inner_alarm_ <= time) {
      inner_alarm_ = kNever;
      inner_->on_alarm();
    }
    arm();
  }
  [[nodiscard]] Progress progress() const override { return inner_->progress(); }
  void stop() override { inner_->stop(); }
  void on_notice(Notice notice, SiteId peer) override { inner_->on_notice(notice, peer); }
  [[nodiscard]] std::string_view name_of(Bytes message) const override { return inner_->name_of(message); }
  [[nodiscard]] bool has_done_its_share() const override { return inner_->has_done_its_share(); }

  Duration now() override { return outer_->now(); }
  void send(SiteId to, Bytes message, Traffic traffic) override { outer_->send(to, message, traffic); }
  void set_alarm(Duration at) override {
    inner_alarm_ = at;
    arm();
  }
  void signal(SiteId to, std::uint64_t value) override { outer_->signal(to, value); }
  void signal_when_quiet(SiteId to, std::uint64_t value) override { outer_->signal_when_quiet(to, value); }
  void finish() override { outer_->finish(); }
  bool acquired() override { return outer_->acquired(); }

 protected:
  virtual void on_timer() = 0;
  void set_timer(Duration at) {
    timer_ = at;
    arm();
  }
  /// Holds the inner site's alarm back, or lets it ring again.
  void mute(bool muted) {
    muted_ = muted;
    arm();
  }
  [[nodiscard]] SiteProgram& inner() const { return *inner_; }

 private:
  void arm() { outer_->set_alarm(std::min(timer_, muted_ ? kNever : inner_alarm_)); }

  Host* outer_;
  std::unique_ptr<SiteProgram> inner_;
  Duration timer_ = kNever;
  Duration inner_alarm_ = kNever;
  bool muted_ = false;
};

}  // namespace dmebench::faults
