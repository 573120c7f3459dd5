#include "experiment/watchdog.hpp"

#include <algorithm>

namespace dmebench::inline experiment {
namespace {

/// A site is starved when every other has had this many turns during its wait.
constexpr std::uint64_t kStarvingRounds = 2000;
/// A machine that was suspended or swamped shows as a long time but few looks.
constexpr int kLeastLooks = 5;
/// While messages move, the machine may only be slow.
constexpr int kBusyFactor = 5;

}  // namespace

void TotalProgress::add(const Progress& progress) {
  completed += progress.completed;
  ceiling = std::max(ceiling, progress.ceiling);
  waiting_since = std::min(waiting_since, progress.waiting_since);
  done = done && progress.done;
}

std::optional<Ending> Watchdog::judge(Duration now, const TotalProgress& total, bool quiet) {
  if (total.completed > total.ceiling) return Ending::unsafe;
  if (total.done) return Ending::finished;

  ++looks_without_progress_;
  if (total.completed != last_.completed) {
    last_progress_ = now;
    looks_without_progress_ = 0;
  }
  if (total.waiting_since != last_.waiting_since) completed_before_oldest_wait_ = total.completed;
  last_ = total;
  if (total.waiting_since == kNever) return std::nullopt;

  const int factor = quiet ? 1 : kBusyFactor;
  const bool stuck = now - std::max(last_progress_, total.waiting_since) >= factor * patience_ &&
                     looks_without_progress_ >= factor * kLeastLooks;
  const bool starved = now - total.waiting_since >= kBusyFactor * patience_ &&
                       total.completed - completed_before_oldest_wait_ >= kStarvingRounds * sites_;
  if (stuck) return Ending::stalled;
  if (starved) return Ending::starved;
  return std::nullopt;
}

bool Watchdog::gives_up_on_quiet(const TotalProgress& total) {
  if (std::exchange(completed_before_noise_, total.completed) != total.completed) noisy_looks_ = 0;
  return ++noisy_looks_ > kLooksInPatience + 1;
}

}  // namespace dmebench::inline experiment
