#include "bench/harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>
#include <sstream>

#include "bench/progress_bar.hpp"
#include "model/error.hpp"
#include "model/interrupt.hpp"

namespace dmebench {
namespace {

/// Results go to the result file and the tables, which Google Benchmark's reporters cannot write.
class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  SilentReporter() { SetErrorStream(&complaints_); }
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}

 private:
  std::ostringstream complaints_;
};

using Body = std::function<Measurement(std::size_t point)>;

/// Has Google Benchmark call `body` for each point, as many times as `repetitions` says.
void run_benchmarks(std::span<const Point> points, std::span<const int> repetitions, const std::string& filter,
                    bool interleave, const Body& body) {
  std::array<std::string, 2> words{"dmebench", fmt::format("--benchmark_enable_random_interleaving={}", interleave)};
  std::array arguments{words[0].data(), words[1].data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());

  for (std::size_t point = 0; point < points.size(); ++point) {
    if (repetitions[point] == 0) continue;
    // The sites decide within the run when it has lasted long enough, and so it is one batch of entries.
    const auto run_batch = [&body, point](benchmark::State& state) {
      const Measurement measurement = body(point);
      const auto entries = static_cast<double>(std::max<std::uint64_t>(measurement.iterations, 1));
      // It gets their mean, since it aborts if a point's repetitions differ in their counts of iterations.
      while (state.KeepRunning()) state.SetIterationTime(measurement.seconds / entries);
    };
    benchmark::RegisterBenchmark(points[point].key.name().c_str(), run_batch)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions[point]);
  }
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, filter);
  benchmark::ClearRegisteredBenchmarks();
}

/// For each point, the repetitions still to run, last first.
std::vector<std::vector<int>> missing_repetitions(std::span<const Point> points, int repetitions,
                                                  std::span<const Record> done) {
  std::map<PointKey, std::vector<int>> missing;
  for (const Point& point : points) {
    for (int repetition = repetitions; repetition-- > 0;) missing[point.key].push_back(repetition);
  }
  for (const Record& record : done) {
    if (record.measurement.status == Status::ok) std::erase(missing[record.point], record.repetition);
    else missing[record.point].clear();
  }
  std::vector<std::vector<int>> by_point;
  for (const Point& point : points) by_point.push_back(missing[point.key]);
  return by_point;
}

}  // namespace

void apply_filter(std::vector<Point>& points, const std::string& filter) {
  std::vector<Point> kept;
  run_benchmarks(points, std::vector(points.size(), 1), filter, false, [&](std::size_t point) {
    kept.push_back(points[point]);
    return Measurement{};
  });
  if (kept.empty()) {
    throw InputError("--benchmark_filter: '{}' is not a pattern that matches any point, such as {}", filter,
                     points.front().key.name());
  }
  points = std::move(kept);
}

bool run_points(Engine& engine, std::span<const Point> points, const Schedule& schedule, std::span<const Record> done,
                const std::function<void(Record)>& keep) {
  std::vector<std::vector<int>> missing = missing_repetitions(points, schedule.repetitions, done);
  std::vector<int> warm_ups;
  std::vector<int> repetitions;
  std::size_t steps = 0;
  for (const std::vector<int>& each : missing) {
    warm_ups.push_back(schedule.warm_up && !each.empty() ? 1 : 0);
    repetitions.push_back(static_cast<int>(each.size()));
    steps += warm_ups.back() + repetitions.back();
  }
  if (steps == 0) return true;

  ProgressBar progress(steps, schedule.terminal);
  bool complete = true;
  std::exception_ptr failure;  // Google Benchmark does not expect its benchmarks to throw
  const auto run = [&](std::size_t point, bool warm_up) -> Measurement {
    progress.begin_step(points[point].key.name());
    if (missing[point].empty() || failure) return {};
    try {
      const int repetition = missing[point].back();
      const auto outcome =
          complete && !interrupted() ? engine.run(point, warm_up ? kWarmUp : repetition) : std::nullopt;
      complete = outcome.has_value();
      if (!complete || (warm_up && outcome->measurement.status == Status::ok)) return {};
      missing[point].resize(outcome->measurement.status == Status::ok ? missing[point].size() - 1 : 0);
      keep({points[point].key, repetition, outcome->measurement});
      return outcome->measurement;
    } catch (const std::exception&) {
      failure = std::current_exception();
      return {};
    }
  };
  run_benchmarks(points, warm_ups, "all", false, [&](std::size_t point) { return run(point, true); });
  run_benchmarks(points, repetitions, "all", schedule.interleave, [&](std::size_t point) { return run(point, false); });
  if (failure) std::rethrow_exception(failure);
  return complete;
}

}  // namespace dmebench
