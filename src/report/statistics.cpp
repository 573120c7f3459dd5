#include "report/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

namespace dmebench::report {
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

/// The distribution of U, the number of pairs in which the second sample is the greater, if both come from one source.
class RankDistribution {
 public:
  RankDistribution(std::size_t first, std::size_t second)
      : pairs_(first * second), variance_(static_cast<double>(pairs_ * (first + second + 1)) / 12) {
    if (pairs_ > kMostExactPairs) return;
    // The orders with each U are counted by the coefficients of a Gaussian binomial.
    const auto [fewer, more] = std::minmax(first, second);
    exact_.resize(pairs_ + 1);
    exact_[0] = 1;
    for (std::size_t step = 1; step <= fewer; ++step) {
      for (std::size_t u = pairs_; u >= more + step; --u) exact_[u] -= exact_[u - more - step];
      for (std::size_t u = step; u <= pairs_; ++u) exact_[u] += exact_[u - step];
    }
    std::partial_sum(exact_.begin(), exact_.end(), exact_.begin());
  }

  [[nodiscard]] double chance_of_at_most(std::size_t u) const {
    if (!exact_.empty()) return exact_[u] / exact_.back();
    const double below_mean = (static_cast<double>(pairs_) / 2) - static_cast<double>(u) - 0.5;
    return std::erfc(below_mean / std::sqrt(2 * variance_)) / 2;
  }

  /// How many values of U lie in the lower tail.
  [[nodiscard]] std::size_t tail_size() const {
    const auto values = std::views::iota(std::size_t{0}, pairs_);
    return *std::ranges::partition_point(values, [&](std::size_t u) { return chance_of_at_most(u) <= kTail; });
  }

 private:
  /// Up to here the counts fit a double exactly, and from here the normal curve is close.
  static constexpr std::size_t kMostExactPairs = 625;

  std::size_t pairs_;
  double variance_;
  std::vector<double> exact_;
};

/// The pairs in which after / before is at most `ratio`. Both are sorted.
std::size_t pairs_up_to(const std::vector<double>& before, const std::vector<double>& after, double ratio) {
  std::size_t pairs = 0;
  std::size_t within = 0;
  for (const double old : before) {
    while (within < after.size() && after[within] / old <= ratio) ++within;
    pairs += within;
  }
  return pairs;
}

/// The `rank`th least of those ratios, from 1, by bisection since there may be a hundred million.
double ratio_at(const std::vector<double>& before, const std::vector<double>& after, std::size_t rank) {
  double low = after.front() / before.back();
  double high = after.back() / before.front();
  for (int step = 0; step < 50; ++step) {
    const double middle = std::sqrt(low * high);
    (pairs_up_to(before, after, middle) >= rank ? high : low) = middle;
  }
  return high;
}

}  // namespace

RankTest rank_test(std::vector<double> before, std::vector<double> after) {
  std::ranges::sort(before);
  std::ranges::sort(after);
  const std::size_t pairs = before.size() * after.size();
  const RankDistribution distribution(before.size(), after.size());
  // A tie counts against a difference, whichever way that points.
  const std::size_t against = std::min(pairs_up_to(before, after, 1), pairs_up_to(after, before, 1));
  RankTest test{
      .ratio = {std::sqrt(ratio_at(before, after, (pairs + 1) / 2) * ratio_at(before, after, (pairs / 2) + 1))},
      .p_value = std::min(1.0, 2 * distribution.chance_of_at_most(against))};
  if (const std::size_t tail = distribution.tail_size(); tail > 0) {
    test.ratio.interval = {ratio_at(before, after, tail), ratio_at(before, after, pairs + 1 - tail)};
  }
  return test;
}

double least_p_value(std::size_t before, std::size_t after) {
  return std::min(1.0, 2 * RankDistribution(before, after).chance_of_at_most(0));
}

std::vector<double> corrected(const std::vector<double>& p_values) {
  std::multimap<double, std::size_t> rising;
  for (const double p_value : p_values) rising.emplace(p_value, rising.size());
  std::vector<double> adjusted(p_values.size());
  auto remaining = static_cast<double>(p_values.size());
  double floor = 0;
  for (const auto& [p_value, index] : rising) adjusted[index] = floor = std::clamp(p_value * remaining--, floor, 1.0);
  return adjusted;
}

Estimate median_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  Estimate estimate{.value = (samples[(count - 1) / 2] + samples[count / 2]) / 2};
  if (const std::size_t rank = lower_rank(count); rank > 0) {
    estimate.interval = {samples[rank - 1], samples[count - rank]};
  }
  return estimate;
}

}  // namespace dmebench::report
