#include "model/watchdog.hpp"

#include <algorithm>

namespace dmebench {
namespace {

/// A site is starved when every other has had this many turns during its wait.
constexpr std::uint64_t kStarvingRounds = 2000;
/// A machine that was suspended or swamped shows as a long time but few looks.
constexpr int kLeastLooks = 5;
/// While messages move, the machine may only be slow.
constexpr int kBusyFactor = 5;

}  // namespace

void Vitals::add(const Pulse& pulse) {
  completed += pulse.completed;
  ceiling = std::max(ceiling, pulse.ceiling);
  waiting_since = std::min(waiting_since, pulse.waiting_since);
  done = done && pulse.done;
}

std::optional<Ending> Watchdog::judge(Duration now, const Vitals& vitals, bool quiet) {
  if (vitals.completed > vitals.ceiling) return Ending::unsafe;
  if (vitals.done) return Ending::finished;

  ++looks_without_progress_;
  if (vitals.completed != last_.completed) {
    last_progress_ = now;
    looks_without_progress_ = 0;
  }
  if (vitals.waiting_since != last_.waiting_since) completed_before_oldest_wait_ = vitals.completed;
  last_ = vitals;
  if (vitals.waiting_since == kNever) return std::nullopt;

  const int factor = quiet ? 1 : kBusyFactor;
  const bool stuck = now - std::max(last_progress_, vitals.waiting_since) >= factor * patience_ &&
                     looks_without_progress_ >= factor * kLeastLooks;
  const bool starved = now - vitals.waiting_since >= kBusyFactor * patience_ &&
                       vitals.completed - completed_before_oldest_wait_ >= kStarvingRounds * sites_;
  if (stuck || starved) return Ending::stalled;
  return std::nullopt;
}

bool Watchdog::gives_up_on_quiet(const Vitals& vitals) {
  if (std::exchange(completed_before_noise_, vitals.completed) != vitals.completed) noisy_looks_ = 0;
  return ++noisy_looks_ > kLooksInPatience + 1;
}

}  // namespace dmebench
