#include "engines/mpi/clock_model.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace dmebench::mpi {
namespace {

/// The most that Linux lets NTP change a clock's frequency. It bounds the drift until that is measured.
constexpr double kWorstDrift = 500e-6;
/// Drift itself wanders, so older samples say little of it.
constexpr Duration kMemory = std::chrono::seconds(30);

}  // namespace

Duration ClockModel::error_until(const ClockSample& later) const {
  const Duration seen = to_reference(later.reading) - (later.reading + later.offset());
  return std::max(error, std::chrono::abs(seen) + later.error());
}

void ClockEstimator::add(const ClockSample& sample) {
  samples_.push_back(sample);
  while (samples_.size() > 2 && sample.reading - samples_.front().reading > kMemory) samples_.pop_front();
}

ClockModel ClockEstimator::model() const {
  const ClockSample& latest = samples_.back();
  ClockModel model{latest.reading, latest.offset(), latest.error(), 0, kWorstDrift};
  for (const ClockSample& earlier : samples_) {
    const double span = seconds(latest.reading - earlier.reading);
    const double slack = seconds(latest.error() + earlier.error());
    if (slack >= span * model.drift_error) continue;
    model.drift = seconds(latest.offset() - earlier.offset()) / span;
    model.drift_error = slack / span;
  }
  return model;
}

}  // namespace dmebench::mpi
