#pragma once

#include <optional>

#include "experiment/experiment.hpp"

namespace dmebench::inline experiment {

/// The progress of all sites, taken at about one time.
struct TotalProgress {
  std::uint64_t completed = 0;
  std::uint64_t ceiling = 0;
  Duration waiting_since = kNever;
  bool done = true;

  void add(const Progress& progress);
};

/// Ends a run that cannot end by itself.
class Watchdog {
 public:
  explicit Watchdog(const Experiment& experiment) : patience_(experiment.patience()), sites_(experiment.sites()) {}

  /// How often to call judge().
  [[nodiscard]] Duration period() const { return patience_ / kLooksInPatience; }
  /// `quiet` says that no protocol message is in flight.
  std::optional<Ending> judge(Duration now, const TotalProgress& total, bool quiet);
  /// Call it once a period while the engine waits for quiet in vain. Says whether that has gone on for too long.
  bool gives_up_on_quiet(const TotalProgress& total);

 private:
  static constexpr int kLooksInPatience = 8;

  Duration patience_;
  SiteId sites_;
  TotalProgress last_;
  Duration last_progress_{};
  int looks_without_progress_ = 0;
  std::uint64_t completed_before_oldest_wait_ = 0;
  std::uint64_t completed_before_noise_ = 0;
  int noisy_looks_ = 0;
};

}  // namespace dmebench::inline experiment
