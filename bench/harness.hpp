// Runs a sweep under Google Benchmark: a point is a benchmark, and an iteration is one entry or commit.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "experiment/engine.hpp"

namespace dmebench::bench {

/// Keeps the points whose names match, or with a leading '-' those that do not. An InputError if that is all of them.
void apply_filter(std::vector<Point>& points, const std::string& filter);

struct Schedule {
  int repetitions = 1;
  /// Runs every point once first, unrecorded unless it fails.
  bool warm_up = false;
  /// Shuffles the repetitions of all points, so that a change in the machine does not fall on one of them.
  bool interleave = false;
  /// The device to show progress on, if any.
  std::string terminal;
  /// Google Benchmark's name for the form in which it prints the repetitions. Empty if it prints nothing.
  std::string format;
};

/// Runs the repetitions that `done` lacks, and gives each to `keep`. A point that has failed is not run again.
/// Says false if it was interrupted.
bool run_points(Engine& engine, std::span<const Point> points, const Schedule& schedule, std::span<const Record> done,
                const std::function<void(Record)>& keep);

}  // namespace dmebench::bench
