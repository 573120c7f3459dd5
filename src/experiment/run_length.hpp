// How long runs last, for every family. docs/metrics.md explains the rule.
#pragma once

#include <chrono>
#include <vector>

#include "experiment/engine.hpp"
#include "experiment/worker.hpp"

namespace dmebench::inline experiment {

using Seconds = std::chrono::duration<double>;

struct Goal {
  /// The half-width of the 95% interval, as a share of the figure.
  double precision = 0.02;
  /// Times the default bound on work.
  double effort = 1;
  int repetitions = 1;
};

/// A point's repetitions in the simulator. All are run again, longer, until their pooled figures settle or the events
/// that the point may use are spent. They end with the first that fails, and there are none if it was interrupted.
/// If their length is fixed, it may return after the first few.
std::vector<Measurement> simulate_until_settled(Engine& engine, Assignment assignment, const Point& point,
                                                const Goal& goal);

/// Shares one bound on real time among the repetitions of a sweep, by how far each point's interval is from the goal.
class TimeShare {
 public:
  TimeShare(std::span<const Point> points, const Goal& goal, Seconds bound);

  /// `done` are the point's repetitions from an earlier launch.
  void expect(std::size_t point, std::size_t repetitions, std::vector<Measurement> done);
  /// Of the point's next run.
  [[nodiscard]] std::uint64_t length(std::size_t point) const;
  /// Takes a run that is not recorded. Says whether that was too short to show the point's pace, so that another is
  /// due.
  bool add_pilot(std::size_t point, const Measurement& measurement, std::uint64_t length, Seconds took);
  void add(std::size_t point, const Measurement& measurement, std::uint64_t length, Seconds took);

 private:
  struct Share {
    std::uint64_t least_length = 0;
    std::size_t repetitions_left = 0;
    std::vector<Measurement> runs;
    /// Of the last run.
    double length = 0;
    Seconds took{};
    /// What each repetition that is left should take.
    Seconds need{};
  };

  void plan(Share& share, const std::vector<Measurement>& runs);
  void set_need(Share& share, Seconds need, std::size_t repetitions_left);

  Goal goal_;
  std::vector<Share> shares_;
  Seconds time_left_;
  Seconds total_need_{};
};

}  // namespace dmebench::inline experiment
