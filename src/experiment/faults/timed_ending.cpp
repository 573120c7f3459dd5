#include <limits>

#include "experiment/faults/filters.hpp"

namespace dmebench::faults {
namespace {

// Two rounds of signals go through site 0. A site's own signals are small numbers.
constexpr std::uint64_t kSiteReady = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kWindDown = kSiteReady - 1;
constexpr std::uint64_t kAllDone = kSiteReady - 2;

/// All sites wind down together, since one that made up its share alone would do so under another load.
class TimedEnding final : public SiteFilter {
 public:
  TimedEnding(const FallibleSite& site, Host& outer) : SiteFilter(outer), site_(site) {}

  void start() override {
    set_timer(site_.plan->end);
    inner().start();
  }

  void on_message(SiteId from, Bytes message) override {
    if (all_done_) return;
    inner().on_message(from, message);
    report_if_ready();
  }

  void on_alarm() override {
    SiteFilter::on_alarm();
    report_if_ready();
  }

  void on_signal(std::uint64_t value) override {
    if (value == kAllDone) all_done_ = true;
    else if (value == kSiteReady) count_ready_site();
    else if (value == kWindDown) wind_down();
    else inner().on_signal(value);
  }

  [[nodiscard]] Progress progress() const override {
    Progress progress = inner().progress();
    progress.done = false;  // signals end the run, and sooner
    return progress;
  }

 private:
  void on_timer() override { past_end_ = true; }

  void wind_down() {
    winding_down_ = true;
    reported_ = false;
    inner().on_notice(Notice::wind_down, site_.self);
    report_if_ready();
  }

  void report_if_ready() {
    if (!past_end_ || reported_) return;
    reported_ = winding_down_ ? inner().progress().done : inner().has_done_its_share();
    if (reported_) signal(0, kSiteReady);
  }

  void count_ready_site() {
    if (++reports_ % site_.sites != 0) return;
    const bool first_round = reports_ == site_.sites;
    for (SiteId site = 0; site < site_.sites; ++site) signal(site, first_round ? kWindDown : kAllDone);
    if (!first_round) finish();
  }

  FallibleSite site_;
  bool past_end_ = false;
  bool winding_down_ = false;
  bool reported_ = false;
  bool all_done_ = false;
  SiteId reports_ = 0;
};

}  // namespace

std::unique_ptr<SiteFilter> make_timed_ending(const FallibleSite& site, Host& outer) {
  return std::make_unique<TimedEnding>(site, outer);
}

}  // namespace dmebench::faults
