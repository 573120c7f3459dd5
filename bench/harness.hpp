// Runs a sweep under Google Benchmark: a point is a benchmark, and an iteration is one entry or commit.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "bench/repetitions.hpp"

namespace dmebench::bench {

/// Keeps the points whose names match, or with a leading '-' those that do not. An InputError if that is all of them.
void apply_filter(std::vector<Point>& points, const std::string& filter);

struct Schedule {
  /// Warms every point up, and then shuffles their repetitions, so that a change in the machine does not fall on one of
  /// them.
  bool interleave = false;
  /// The device to show progress on, if any.
  std::string terminal;
  /// Google Benchmark's name for the form in which it prints the repetitions. Empty if it prints nothing.
  std::string format;
};

/// Takes every repetition that is missing.
void run_points(Repetitions& repetitions, const Schedule& schedule);

}  // namespace dmebench::bench
