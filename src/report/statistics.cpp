#include "report/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace dmebench {
namespace {

constexpr double kTail = 0.025;

/// The greatest k for which fewer than k of `count` samples fall below the median with a chance of at most kTail.
std::size_t lower_rank(std::size_t count) {
  const auto trials = static_cast<double>(count);
  double log_chance = -trials * std::log(2.0);
  double tail = std::exp(log_chance);
  std::size_t rank = 0;
  while (tail <= kTail) {
    const auto below = static_cast<double>(++rank);
    log_chance += std::log((trials - below + 1) / below);
    tail += std::exp(log_chance);
  }
  return rank;
}

}  // namespace

Estimate median_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  Estimate estimate{.value = (samples[(count - 1) / 2] + samples[count / 2]) / 2};
  if (const std::size_t rank = lower_rank(count); rank > 0) {
    estimate.interval = {samples[rank - 1], samples[count - rank]};
  }
  return estimate;
}

}  // namespace dmebench
