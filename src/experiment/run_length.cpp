#include "experiment/run_length.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "results/steady_state.hpp"

namespace dmebench::inline experiment {
namespace {

/// For all of a point's tries. It allows 10 million entries of `centralized`, as M/D/1 may need at a load of 0.95.
constexpr double kMostEvents = 70e6;
/// For one run, at any effort, since a family may keep a log of its events.
constexpr double kMostEventsInARun = 15 * kMostEvents;
/// Less would save no time to speak of, and a slow drift shows only in a long run.
constexpr double kLeastEvents = 200e3;
/// In less, a repetition on MPI would measure mostly the caches warming.
constexpr Seconds kLeastTime{0.008};
/// Simulated repetitions of a fixed length are handed over at least this often, so that they can be saved.
constexpr Seconds kLongestUnsaved{0.02};

Convergence convergence(const std::vector<Measurement>& runs, double precision) {
  std::vector<const Measurement*> pointers;
  pointers.reserve(runs.size());
  for (const Measurement& run : runs) pointers.push_back(&run);
  return convergence_of(pointers, precision);
}

/// No length would settle it.
bool is_saturated(const Measurement& run) {
  return run.figures.contains("saturated") && run.figures.at("saturated") > 0;
}

std::uint64_t whole_length(double length, std::uint64_t least) {
  return std::max(least, static_cast<std::uint64_t>(std::min<double>(length, limits::kEntries)));
}

}  // namespace

std::vector<Measurement> simulate_until_settled(Engine& engine, Assignment assignment, const Point& point,
                                                const Goal& goal) {
  const auto began = std::chrono::steady_clock::now();
  double events_left = kMostEvents * goal.effort;
  for (std::uint64_t length = point.least_length;;) {
    std::vector<Measurement> runs;
    double events = 1;
    for (int repetition = assignment.first; repetition < goal.repetitions; ++repetition) {
      std::optional<Outcome> outcome = engine.run(assignment.point, {repetition, length});
      if (!outcome) return {};
      events += static_cast<double>(outcome->events) * point.event_cost;
      if (runs.emplace_back(std::move(outcome->measurement)).status != Status::ok) return runs;
      if (length == 0 && std::chrono::steady_clock::now() - began > kLongestUnsaved) return runs;
    }
    if (length == 0) return runs;

    const Convergence reached = convergence(runs, goal.precision);
    double growth = kLeastEvents / events;
    if (!reached.settled() && !std::ranges::all_of(runs, is_saturated)) {
      // An interval narrows with the square root of the length. It aims a little past the goal, to save another try.
      growth =
          std::max(growth, std::clamp(1.4 * reached.shortfall * reached.shortfall, reached.drifts ? 4.0 : 1.6, 16.0));
    }
    // A try that took half of what is left would leave no room for a last one that is worth its cost.
    events_left = std::max(events_left - events, 0.0);
    const double room = std::min(events_left, kMostEventsInARun * goal.repetitions) / events;
    if (growth > std::max(1.0, room / 2)) growth = room;
    const std::uint64_t longer = whole_length(static_cast<double>(length) * growth, length);
    if (longer < length + (length / 4) + 1) return runs;
    length = longer;
  }
}

TimeShare::TimeShare(std::span<const Point> points, const Goal& goal, Seconds bound)
    : goal_(goal), time_left_(bound * goal.effort) {
  for (const Point& point : points) shares_.push_back({.least_length = point.least_length});
}

void TimeShare::expect(std::size_t point, std::size_t repetitions, std::vector<Measurement> done) {
  shares_[point].runs = std::move(done);
  set_need(shares_[point], kLeastTime, repetitions);
}

std::uint64_t TimeShare::length(std::size_t point) const {
  const Share& share = shares_[point];
  if (share.least_length == 0 || share.length == 0) return share.least_length;
  const Seconds time = share.need * std::clamp(time_left_ / total_need_, 0.0, 1.0);
  return whole_length(share.length * time / share.took, share.least_length);
}

bool TimeShare::add_pilot(std::size_t point, const Measurement& measurement, std::uint64_t length, Seconds took) {
  Share& share = shares_[point];
  const bool grew = static_cast<double>(length) > 1.5 * share.length;
  share.length = static_cast<double>(length);
  time_left_ -= share.took = took;
  if (share.least_length == 0) return false;
  const bool too_short = grew && took < kLeastTime / 2;
  if (!too_short) plan(share, share.runs.empty() ? std::vector{measurement} : share.runs);
  return too_short;
}

void TimeShare::add(std::size_t point, const Measurement& measurement, std::uint64_t length, Seconds took) {
  Share& share = shares_[point];
  share.length = static_cast<double>(length);
  time_left_ -= share.took = took;
  set_need(share, share.need, measurement.status == Status::ok ? share.repetitions_left - 1 : 0);
  if (share.repetitions_left == 0 || share.least_length == 0) return;
  share.runs.push_back(measurement);
  // Pooling takes time for each run so far, so among very many it is done less often.
  if (share.runs.size() % ((share.runs.size() / 16) + 1) == 0) plan(share, share.runs);
}

void TimeShare::plan(Share& share, const std::vector<Measurement>& runs) {
  // The repetitions cannot be run again, so it aims well inside the goal.
  constexpr double kAim = 0.6;
  const Convergence reached = convergence(runs, goal_.precision);
  double measured = 0;
  for (const Measurement& run : runs) measured += static_cast<double>(run.iterations);
  const double missing = (measured * std::pow(reached.shortfall / kAim, 2)) - (share.runs.empty() ? 0 : measured);
  const double each = missing / static_cast<double>(share.repetitions_left);
  double growth = runs.back().iterations == 0 ? HUGE_VAL : each / static_cast<double>(runs.back().iterations);
  if (reached.drifts) growth = HUGE_VAL;
  if (is_saturated(runs.back())) growth = 1;
  // Runs of like lengths pool best, so only the step from the pilot may be large.
  growth = std::clamp(growth, 0.7, share.runs.empty() ? 32.0 : 2.0);
  set_need(share, std::max(kLeastTime, share.took * growth), share.repetitions_left);
}

void TimeShare::set_need(Share& share, Seconds need, std::size_t repetitions_left) {
  total_need_ +=
      (need * static_cast<double>(repetitions_left)) - (share.need * static_cast<double>(share.repetitions_left));
  share.need = need;
  share.repetitions_left = repetitions_left;
}

}  // namespace dmebench::inline experiment
