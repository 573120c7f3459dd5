#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench::inline base {

struct Mean {
  double total = 0;
  std::uint64_t count = 0;

  void add(double value) {
    total += value;
    ++count;
  }
  void add(Duration value) { add(static_cast<double>(value.count())); }
  void merge(const Mean& other) {
    total += other.total;
    count += other.count;
  }
  [[nodiscard]] double value() const { return total / static_cast<double>(count); }
};

/// Durations in buckets at most 1/64 of their value wide, so percentiles need no log of entries.
struct Histogram {
  std::vector<Mean> buckets;

  void add(Duration value) {
    constexpr int kPrecision = 6;
    const auto nanoseconds = static_cast<std::uint64_t>(std::max<Duration::rep>(value.count(), 0));
    const int shift = std::max(static_cast<int>(std::bit_width(nanoseconds)) - kPrecision - 1, 0);
    const std::size_t index = (static_cast<std::size_t>(shift) << kPrecision) + (nanoseconds >> shift);
    if (index >= buckets.size()) buckets.resize(index + 1);
    buckets[index].add(value);
  }

  void merge(const Histogram& other) {
    buckets.resize(std::max(buckets.size(), other.buckets.size()));
    for (std::size_t index = 0; index < other.buckets.size(); ++index) buckets[index].merge(other.buckets[index]);
  }

  [[nodiscard]] Mean overall() const {
    Mean all;
    for (const Mean& bucket : buckets) all.merge(bucket);
    return all;
  }

  /// In nanoseconds: the mean of the bucket that holds the percentile, which is exact when its values are equal.
  [[nodiscard]] double percentile(double share) const {
    double to_go = std::max(1.0, std::ceil(share * static_cast<double>(overall().count)));
    for (const Mean& bucket : buckets) {
      to_go -= static_cast<double>(bucket.count);
      if (to_go <= 0) return bucket.value();
    }
    return 0;
  }
};

}  // namespace dmebench::inline base
