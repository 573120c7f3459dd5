#pragma once

#include <optional>

#include "model/experiment.hpp"

namespace dmebench {

/// The pulses of all sites, taken at about one time.
struct Vitals {
  std::uint64_t completed = 0;
  std::uint64_t ceiling = 0;
  Duration waiting_since = kNever;
  bool done = true;

  void add(const Pulse& pulse);
};

/// Ends a run that cannot end by itself.
class Watchdog {
 public:
  explicit Watchdog(const Experiment& experiment) : patience_(experiment.patience()), sites_(experiment.sites()) {}

  /// How often to call judge().
  [[nodiscard]] Duration period() const { return patience_ / 8; }
  /// `quiet` says that no protocol message is in flight.
  std::optional<Ending> judge(Duration now, const Vitals& vitals, bool quiet);

 private:
  Duration patience_;
  SiteId sites_;
  Vitals last_;
  Duration last_progress_{};
  int looks_without_progress_ = 0;
  std::uint64_t completed_before_oldest_wait_ = 0;
};

}  // namespace dmebench
