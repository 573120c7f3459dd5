#pragma once

#include <deque>

#include "dmebench/types.hpp"

namespace dmebench::mpi {

struct ClockSample;

/// Maps one monotonic clock onto the reference clock, which is the first rank's.
struct ClockModel {
  /// At this reading of the local clock, the reference clock was `offset` ahead, give or take `error`.
  Duration anchor{};
  Duration offset{};
  Duration error{};
  /// The offset's growth per unit of local time, give or take `drift_error`.
  double drift = 0;
  double drift_error = 0;

  [[nodiscard]] Duration to_reference(Duration local) const {
    if (drift == 0) return local + offset;
    return local + offset + std::chrono::duration_cast<Duration>((local - anchor) * drift);
  }
  /// The bound on the error of a time that was read at `reference`.
  [[nodiscard]] Duration error_at(Duration reference) const {
    return error + std::chrono::ceil<Duration>(std::chrono::abs(reference - offset - anchor) * drift_error);
  }
  /// The bound on the error of any time from the anchor to a later sample. Steady drift is worst at one end.
  [[nodiscard]] Duration error_until(const ClockSample& later) const;
};

/// One question and answer: the other clock was read somewhere between the two reference times.
struct ClockSample {
  Duration asked{};
  Duration reading{};
  Duration answered{};

  [[nodiscard]] Duration error() const { return (answered - asked) / 2; }
  [[nodiscard]] Duration offset() const { return asked + error() - reading; }
};

class ClockEstimator {
 public:
  void add(const ClockSample& sample);
  /// After add().
  [[nodiscard]] ClockModel model() const;

 private:
  std::deque<ClockSample> samples_;
};

}  // namespace dmebench::mpi
