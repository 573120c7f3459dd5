// Who has had the CPUs.
#pragma once

#include <chrono>
#include <map>

#include "dmebench/types.hpp"

namespace dmebench::os {

/// The kernel rounds each CPU's times down to this.
inline constexpr Duration kTick = std::chrono::milliseconds(10);

struct CpuTimes {
  Duration busy{};
  Duration idle{};
  /// What a hypervisor gave to other machines.
  Duration stolen{};
};

/// Since boot, by CPU.
std::map<int, CpuTimes> cpu_times();

/// These are exact.
struct ThreadTimes {
  Duration ran{};
  /// Ready to run, while something else had the CPU.
  Duration waited{};
};

/// Of the process's first thread, which must be the caller.
ThreadTimes thread_times();

}  // namespace dmebench::os
