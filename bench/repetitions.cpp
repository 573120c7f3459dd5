#include "bench/repetitions.hpp"

#include <algorithm>
#include <thread>

#include "os/interrupt.hpp"

namespace dmebench::bench {

Repetitions::Repetitions(std::span<const Point> points, int each, std::span<const Record> done, Keep keep)
    : points_(points), keep_(std::move(keep)) {
  std::map<PointKey, std::vector<int>> missing;
  for (const Point& point : points) {
    for (int repetition = each; repetition-- > 0;) missing[point.key].push_back(repetition);
  }
  for (const Record& record : done) {
    if (record.measurement.status == Status::ok) std::erase(missing[record.point], record.repetition);
    else if (record.measurement.status != Status::skipped) missing[record.point].clear();
  }
  for (const Point& point : points) missing_.push_back(missing[point.key]);
}

Record Repetitions::keep(std::size_t point, int repetition, Measurement measurement) {
  if (measurement.status == Status::ok) std::erase(missing_[point], repetition);
  else missing_[point].clear();
  Record record{points_[point].key, repetition, std::move(measurement)};
  keep_(record);
  return record;
}

TimedRepetitions::TimedRepetitions(Engine& engine, std::span<const Point> points, const Goal& goal, Seconds bound,
                                   bool pilots, std::span<const Record> done, Keep keep)
    : Repetitions(points, goal.repetitions, done, std::move(keep)),
      engine_(&engine),
      share_(points, goal, bound),
      pilots_(pilots) {
  std::map<PointKey, std::vector<Measurement>> earlier;
  for (const Record& record : done) {
    if (record.measurement.status == Status::ok) earlier[record.point].push_back(record.measurement);
  }
  for (std::size_t point = 0; point < points.size(); ++point) {
    share_.expect(point, missing(point), std::move(earlier[points[point].key]));
  }
}

std::optional<TimedRepetitions::Timed> TimedRepetitions::run(std::size_t point, int repetition) {
  if (missing(point) == 0 || interrupted_) return std::nullopt;
  const std::uint64_t length = share_.length(point);
  const auto began = std::chrono::steady_clock::now();
  std::optional<Outcome> outcome = os::interrupted() ? std::nullopt : engine_->run(point, {repetition, length});
  interrupted_ = !outcome;
  if (!outcome) return std::nullopt;
  return Timed{std::move(outcome->measurement), length, std::chrono::steady_clock::now() - began};
}

void TimedRepetitions::warm_up(std::size_t point) {
  for (bool again = pilots_; again;) {
    std::optional<Timed> pilot = run(point, kWarmUp);
    if (!pilot) return;
    if (pilot->measurement.status != Status::ok) {
      share_.add(point, pilot->measurement, pilot->length, pilot->took);
      keep(point, missing_[point].back(), std::move(pilot->measurement));
      return;
    }
    again = share_.add_pilot(point, pilot->measurement, pilot->length, pilot->took);
  }
}

std::optional<Record> TimedRepetitions::next(std::size_t point) {
  if (missing(point) == 0) return std::nullopt;
  const int repetition = missing_[point].back();
  std::optional<Timed> timed = run(point, repetition);
  if (!timed) return std::nullopt;
  share_.add(point, timed->measurement, timed->length, timed->took);
  return keep(point, repetition, std::move(timed->measurement));
}

SimulatedRepetitions::SimulatedRepetitions(Workers& workers, std::span<const Point> points, int each,
                                           std::span<const Record> done, Keep keep, std::function<void()> idle)
    : Repetitions(points, each, done, std::move(keep)),
      workers_(&workers),
      idle_(std::move(idle)),
      in_hand_(workers.size()),
      finished_(points.size()) {}

Assignment SimulatedRepetitions::next_of(std::size_t point) const {
  return {point, points_[point].least_length == 0 ? missing_[point].back() : 0};
}

void SimulatedRepetitions::take(Assignment assignment, std::vector<Measurement> runs) {
  interrupted_ = interrupted_ || runs.empty();
  for (int repetition = assignment.first; Measurement & run : runs) {
    if (run.status != Status::ok || std::ranges::count(missing_[assignment.point], repetition) > 0)
      finished_[assignment.point].push_back(keep(assignment.point, repetition, std::move(run)));
    ++repetition;
  }
}

bool SimulatedRepetitions::tend_workers() {
  bool any_finished = false;
  for (std::size_t worker = 0; worker < in_hand_.size(); ++worker) {
    std::optional<Assignment>& assignment = in_hand_[worker];
    std::optional<std::size_t> point;
    if (assignment) {
      std::optional<std::vector<Measurement>> runs = (*workers_)[worker]->take_result();
      if (!runs) continue;
      any_finished = true;
      point = assignment->point;
      take(*std::exchange(assignment, std::nullopt), std::move(*runs));
    }
    while ((!point || missing(*point) == 0) && next_point_ < points_.size()) point = next_point_++;
    if (!point || missing(*point) == 0) continue;
    interrupted_ = interrupted_ || os::interrupted();
    if (!interrupted_) (*workers_)[worker]->begin(*(assignment = next_of(*point)));
  }
  return any_finished;
}

std::optional<Record> SimulatedRepetitions::next(std::size_t point) {
  constexpr Duration kLongestNap = std::chrono::milliseconds(1);
  for (Duration nap{}; finished_[point].empty() && missing(point) > 0; std::this_thread::sleep_for(nap)) {
    nap = tend_workers() ? Duration::zero() : std::min(kLongestNap, (2 * nap) + std::chrono::microseconds(10));
    if (interrupted_ && std::ranges::none_of(in_hand_, &std::optional<Assignment>::has_value)) break;
    idle_();
  }
  if (finished_[point].empty()) return std::nullopt;
  Record record = std::move(finished_[point].front());
  finished_[point].pop_front();
  return record;
}

}  // namespace dmebench::bench
