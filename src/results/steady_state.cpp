#include "results/steady_state.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>

namespace dmebench::inline results {
namespace {

/// Less than this share of a figure is the rounding of sums.
constexpr double kRounding = 1e-9;

/// The half-width of a 95% interval, in standard errors.
double t_quantile(double degrees_of_freedom) {
  static const std::vector<double> kByDegrees = [] {
    std::vector<double> quantiles;
    for (int degrees = 1; degrees <= 200; ++degrees)
      quantiles.push_back(quantile(boost::math::students_t(degrees), 0.975));
    return quantiles;
  }();
  return kByDegrees[static_cast<std::size_t>(std::clamp(std::round(degrees_of_freedom), 1.0, 200.0)) - 1];
}

struct Spread {
  double value = 0;
  double weight = 0;
  /// As if the batches were independent.
  double standard_error = 0;
  /// Between each batch and the next.
  double correlation = 0;
};

Spread spread_of(std::span<const Ratio> batches) {
  Spread spread;
  for (const Ratio& batch : batches) {
    spread.value += batch.top;
    spread.weight += batch.bottom;
  }
  spread.value /= spread.weight;
  double squares = 0;
  double products = 0;
  double previous = 0;
  for (const Ratio& batch : batches) {
    const double residual = (batch.top - (spread.value * batch.bottom)) / spread.weight;
    squares += residual * residual;
    products += residual * std::exchange(previous, residual);
  }
  const auto count = static_cast<double>(batches.size());
  if (count < 2 || std::sqrt(squares) <= kRounding * std::abs(spread.value)) return spread;
  spread.standard_error = std::sqrt(squares * count / (count - 1));
  spread.correlation = products / squares;
  return spread;
}

/// MSER (White 1997) would cut the start off where that leaves the least standard error. If the figure then moves by
/// more than its interval, the warm-up did not hold the whole transient.
double drift_of(std::span<const Ratio> batches, const Spread& whole) {
  constexpr std::size_t kLeastBatches = 8;
  Spread best = whole;
  std::size_t kept = batches.size();
  for (std::size_t cut = 1; batches.size() >= kLeastBatches && cut <= batches.size() / 2; ++cut) {
    const Spread rest = spread_of(batches.subspan(cut));
    if (rest.weight > 0 && rest.standard_error < best.standard_error)
      std::tie(best, kept) = std::pair(rest, batches.size() - cut);
  }
  const double shift = best.value - whole.value;
  return std::abs(shift) > t_quantile(static_cast<double>(kept) - 1) * best.standard_error ? shift : 0;
}

struct Sample {
  double value;
  BatchMeans means;
};

/// The wider of what the batches say and of how far the runs differ, since a machine can change between runs.
std::optional<double> margin_of(const std::vector<Sample>& samples, double value, double total_weight) {
  double within = 0;
  double degrees = 0;
  double between = 0;
  double concentration = 0;
  for (const auto& [own, means] : samples) {
    const double share = means.weight / total_weight;
    within += std::pow(share * means.standard_error, 2);
    degrees += std::max<double>(means.batches, 1) - 1;
    between += std::pow(share * (own - value), 2);
    concentration += share * share;
  }
  if (samples.size() == 1) return degrees > 0 ? std::optional(t_quantile(degrees) * std::sqrt(within)) : std::nullopt;
  // Two or three runs alone would give a uselessly wide interval, where their batches can vouch for a narrower one.
  constexpr double kLeastDegrees = 5;
  const double run_degrees = std::max((1 / concentration) - 1, std::min(degrees, kLeastDegrees));
  const double margin = std::max(t_quantile(degrees) * std::sqrt(within),
                                 t_quantile(run_degrees) * std::sqrt(between / (1 - concentration)));
  return margin > kRounding * std::abs(value) ? margin : 0;
}

}  // namespace

void add_steady_figure(Measurement& measurement, const std::string& figure, std::span<const Ratio> all, Watch watch) {
  constexpr double kMostCorrelation = 0.9;
  /// Past this a batch is no longer than the queue's memory, so the run cannot show that the queue is stable.
  constexpr double kWandering = 0.5;
  std::vector<Ratio> batches;
  std::ranges::copy_if(all, std::back_inserter(batches),
                       [](Ratio batch) { return batch.top != 0 || batch.bottom != 0; });
  const Spread spread = spread_of(batches);
  if (spread.weight <= 0) return;
  // Batches that are still alike count as fewer, as in a first-order autoregression.
  const double correlation = std::clamp(spread.correlation, 0.0, kMostCorrelation);
  BatchMeans means{.weight = spread.weight,
                   .batches = static_cast<std::uint32_t>(batches.size()),
                   .standard_error = spread.standard_error * std::sqrt((1 + correlation) / (1 - correlation)),
                   .drift = drift_of(batches, spread),
                   .watched = watch != Watch::no};
  if (watch == Watch::queue && correlation > kWandering) means.drift = std::max(means.drift, 2 * means.standard_error);
  measurement.figures[figure] = spread.value;
  measurement.batch_means[figure] = means;
}

std::optional<Pooled> pool(Runs runs, const std::string& figure, double precision) {
  const std::string whole = figure.substr(0, figure.find('.'));
  std::vector<Sample> samples;
  double weight = 0;
  Pooled pooled;
  for (const Measurement* run : runs) {
    const auto means = run->batch_means.find(whole);
    if (means == run->batch_means.end() || means->second.weight <= 0) continue;
    samples.push_back({run->figures.contains(figure) ? run->figures.at(figure) : 0, means->second});
    weight += means->second.weight;
    // Summed as offsets, so that equal runs give exactly their figure.
    pooled.value += means->second.weight * (samples.back().value - samples.front().value);
  }
  if (samples.empty()) return std::nullopt;
  pooled.value = samples.front().value + (pooled.value / weight);
  if (whole != figure) return pooled;

  pooled.margin = margin_of(samples, pooled.value, weight);
  for (const int trend : {1, -1}) {
    double drifting = 0;
    for (const auto& [value, means] : samples)
      drifting += trend * means.drift > precision / 4 * value ? means.weight : 0;
    if (drifting > weight / 2) pooled.trend = trend;
  }
  return pooled;
}

Convergence convergence_of(Runs runs, double precision) {
  Convergence convergence;
  for (const auto& [figure, means] : runs.front()->batch_means) {
    const std::optional<Pooled> pooled = means.watched ? pool(runs, figure, precision) : std::nullopt;
    if (!pooled) continue;
    const double margin = pooled->margin.value_or(std::numeric_limits<double>::infinity());
    if (margin > 0) convergence.shortfall = std::max(convergence.shortfall, margin / (precision * pooled->value));
    convergence.drifts = convergence.drifts || pooled->trend != 0;
  }
  return convergence;
}

}  // namespace dmebench::inline results
