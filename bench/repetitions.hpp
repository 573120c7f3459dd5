// Where the harness gets each repetition from.
#pragma once

#include <deque>

#include "experiment/run_length.hpp"
#include "experiment/worker.hpp"

namespace dmebench::bench {

/// Gives each record to `keep` as soon as it has it. A point that has failed is not run again.
class Repetitions : Pinned {
 public:
  using Keep = std::function<void(const Record&)>;

  /// It leaves out those that are `done`, unless they were skipped.
  Repetitions(std::span<const Point> points, int each, std::span<const Record> done, Keep keep);
  virtual ~Repetitions() = default;

  [[nodiscard]] std::span<const Point> points() const { return points_; }
  [[nodiscard]] std::size_t missing(std::size_t point) const { return missing_[point].size(); }
  [[nodiscard]] bool interrupted() const { return interrupted_; }

  /// Called once for each point, before any repetition.
  virtual void warm_up(std::size_t /*point*/) {}
  /// The point's next one. Nothing if it has no more, or the run was interrupted.
  virtual std::optional<Record> next(std::size_t point) = 0;

 protected:
  /// As that repetition of the point.
  Record keep(std::size_t point, int repetition, Measurement measurement);

  std::span<const Point> points_;
  /// Last first.
  std::vector<std::vector<int>> missing_;
  bool interrupted_ = false;

 private:
  Keep keep_;
};

/// Runs each when it is asked for, so that it has the machine to itself.
class TimedRepetitions final : public Repetitions {
 public:
  /// Without `pilots`, the first repetition is also the warm-up.
  TimedRepetitions(Engine& engine, std::span<const Point> points, const Goal& goal, Seconds bound, bool pilots,
                   std::span<const Record> done, Keep keep);

  void warm_up(std::size_t point) override;
  std::optional<Record> next(std::size_t point) override;

 private:
  struct Timed {
    Measurement measurement;
    std::uint64_t length;
    Seconds took;
  };
  std::optional<Timed> run(std::size_t point, int repetition);

  Engine* engine_;
  TimeShare share_;
  bool pilots_;
};

/// Keeps the workers busy with the points in their order, ahead of what is asked for.
class SimulatedRepetitions final : public Repetitions {
 public:
  /// It calls `idle` again and again while it waits for them.
  SimulatedRepetitions(Workers& workers, std::span<const Point> points, int each, std::span<const Record> done,
                       Keep keep, std::function<void()> idle);

  std::optional<Record> next(std::size_t point) override;

 private:
  /// Says whether any worker had finished.
  bool tend_workers();
  void take(Assignment assignment, std::vector<Measurement> runs);
  /// Repetitions whose length is to be found are run together. Others go on from the first that is missing.
  [[nodiscard]] Assignment next_of(std::size_t point) const;

  Workers* workers_;
  std::function<void()> idle_;
  /// By worker.
  std::vector<std::optional<Assignment>> in_hand_;
  std::size_t next_point_ = 0;
  /// By point.
  std::vector<std::deque<Record>> finished_;
};

}  // namespace dmebench::bench
