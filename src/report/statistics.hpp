// Statistics by rank, since timings are skewed and have outliers.
#pragma once

#include <optional>
#include <vector>

namespace dmebench::report {

struct Interval {
  double low = 0;
  double high = 0;
};

struct Estimate {
  double value = 0;
  /// At least 95%. Absent if there are too few samples for that.
  std::optional<Interval> interval;
  /// 1 or -1 if the figure was still rising or falling, so that the value is only a bound.
  int trend = 0;
};

inline constexpr std::size_t kLeastForInterval = 6;

/// The interval lies between two order statistics, and so assumes no distribution. `samples` is not empty.
Estimate median_of(std::vector<double> samples);

/// The Mann-Whitney test and the Hodges-Lehmann estimate that goes with it. Samples are positive, and not empty.
struct RankTest {
  /// Of `after` to `before`.
  Estimate ratio;
  /// Two-sided.
  double p_value = 1;
};
RankTest rank_test(std::vector<double> before, std::vector<double> after);
/// The p-value of samples of these sizes that do not overlap at all.
double least_p_value(std::size_t before, std::size_t after);
/// Holm's correction for making all these tests at once.
std::vector<double> corrected(const std::vector<double>& p_values);

}  // namespace dmebench::report
