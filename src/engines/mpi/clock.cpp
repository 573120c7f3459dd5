#include "engines/mpi/clock.hpp"

#include <cmath>

#include "base/text.hpp"
#include "os/machine.hpp"

namespace dmebench::mpi {
namespace {

constexpr std::uint64_t kTicksBetweenAnchors = 1 << 17;
/// This measures the tick well enough for a nanosecond's error between anchors.
constexpr std::uint64_t kTicksBetweenBases = 64 * kTicksBetweenAnchors;
/// A reading that took longer was held up, so its ticks and its time are of different moments.
constexpr std::uint64_t kMostTicksInAReading = 200;

bool kernel_counts_ticks() {
  static const bool kCounts =
      trim(os::system_file("/sys/devices/system/clocksource/clocksource0/current_clocksource")) == "tsc";
  return kCounts;
}

}  // namespace

Duration QuickClock::drop_anchor() {
  if (!kernel_counts_ticks()) return local_time();
  const std::uint64_t before = ticks();
  anchor_ = {local_time(), ticks()};
  anchor_life_ = 0;
  if (anchor_.ticks - before > kMostTicksInAReading) return anchor_.time;

  if (base_.ticks == 0) base_ = anchor_;
  if (const std::uint64_t elapsed = anchor_.ticks - base_.ticks; elapsed >= kTicksBetweenBases) {
    const double tick = static_cast<double>((anchor_.time - base_.time).count()) / static_cast<double>(elapsed);
    scaled_tick_ = static_cast<std::uint64_t>(std::ldexp(tick, kScaleBits));
    base_ = anchor_;
  }
  if (scaled_tick_ != 0) anchor_life_ = kTicksBetweenAnchors;
  return anchor_.time;
}

}  // namespace dmebench::mpi
