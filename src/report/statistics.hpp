// Statistics by rank, since timings are skewed and have outliers.
#pragma once

#include <optional>
#include <vector>

namespace dmebench {

struct Interval {
  double low = 0;
  double high = 0;
};

struct Estimate {
  double value = 0;
  /// At least 95%. Absent if there are too few samples for that.
  std::optional<Interval> interval;
};

inline constexpr std::size_t kLeastForInterval = 6;

/// The interval lies between two order statistics, and so assumes no distribution. `samples` is not empty.
Estimate median_of(std::vector<double> samples);

}  // namespace dmebench
