#pragma once

#include <cstdint>

namespace dmebench::inline base {

/// SplitMix64 (Steele, Lea and Flood 2014). The standard distributions differ between libraries, and a seed must
/// give the same figures everywhere. It is also a plain aggregate, so a checked state may hold one.
struct Random {
  std::uint64_t state = 0;

  /// An independent generator for each `stream` of one seed.
  static Random stream(std::uint64_t seed, std::uint64_t stream) {
    return {Random{Random{seed}.next() + stream}.next()};
  }

  std::uint64_t next() {
    std::uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  /// From 0 to `bound` - 1.
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }
  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
};

}  // namespace dmebench::inline base
