#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>

#include "engines/mpi/clock_model.hpp"

namespace dmebench::mpi {

inline Duration local_time() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

/// local_time() at half its cost. It asks the kernel about every 50 us, and in between it counts the
/// processor's ticks, so its error cannot grow. Where the kernel does not keep time by them, it asks every time.
class QuickClock {
 public:
  Duration now() {
    const std::uint64_t since = ticks() - anchor_.ticks;
    if (since >= anchor_life_) [[unlikely]] {
      return last_ = std::max(last_, drop_anchor());
    }
    return last_ = std::max(last_, anchor_.time + Duration((since * scaled_tick_) >> kScaleBits));
  }

 private:
  static constexpr int kScaleBits = 32;

  struct Reading {
    Duration time{};
    std::uint64_t ticks = 0;
  };

  static std::uint64_t ticks() {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }
  [[gnu::cold, gnu::noinline]] Duration drop_anchor();

  Reading anchor_;
  /// For how many ticks the anchor serves.
  std::uint64_t anchor_life_ = 0;
  /// Nanoseconds a tick, times 2^kScaleBits.
  std::uint64_t scaled_tick_ = 0;
  Duration last_{};
  /// The tick is measured from here.
  Reading base_;
};

/// Time since the start of a run, on the first rank's clock.
struct RunClock {
  ClockModel model;
  Duration origin{};

  [[nodiscard]] Duration now() const { return model.to_reference(local.now()) - origin; }

  /// A rank has one thread, and what this has learnt lasts from run to run.
  static inline constinit QuickClock local;
};

}  // namespace dmebench::mpi
