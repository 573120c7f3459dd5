// Estimates of a steady state: batch means within a run, and the pooling of independent runs.
#pragma once

#include <optional>
#include <span>

#include "results/record.hpp"

namespace dmebench::inline results {

/// A run's window is cut into this many batches. An eighth as much again goes before it, and is left out.
inline constexpr int kBatches = 32;
inline constexpr int kWindowOverWarmUp = 8;

/// One batch's part of a figure, such as its messages and its entries.
struct Ratio {
  double top = 0;
  double bottom = 0;
};

enum class Watch : std::uint8_t {
  no,
  yes,
  /// It is the wait in an open queue, which grows without bound under overload.
  queue,
};

/// Sets the figure and its batch means, unless the denominator is 0.
void add_steady_figure(Measurement& measurement, const std::string& figure, std::span<const Ratio> batches,
                       Watch watch);

using Runs = std::span<const Measurement* const>;

struct Pooled {
  double value = 0;
  /// Half of the 95% interval, if there is enough to go by.
  std::optional<double> margin;
  /// 1 if the figure was still rising in most of the runs, and -1 if it was falling.
  int trend = 0;
};

/// Nothing if the figure has no batch means. "A.B" is a part of the figure A, and takes its weights. A drift counts
/// only if it matters beside `precision`, which is a share such as 0.02.
std::optional<Pooled> pool(Runs runs, const std::string& figure, double precision);

struct Convergence {
  /// The widest margin of a watched figure, over the precision that is wanted of it.
  double shortfall = 0;
  bool drifts = false;

  [[nodiscard]] bool settled() const { return shortfall <= 1 && !drifts; }
};

Convergence convergence_of(Runs runs, double precision);

}  // namespace dmebench::inline results
