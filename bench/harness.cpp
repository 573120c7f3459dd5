#include "bench/harness.hpp"

#include <benchmark/benchmark.h>
#include <regex.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>
#include <sstream>

#include "base/error.hpp"
#include "bench/progress_bar.hpp"
#include "os/interrupt.hpp"

namespace dmebench::bench {
namespace {

/// Holds the runs back until all are done, since printing would disturb the ranks, and then passes them on.
class DeferredReporter final : public benchmark::BenchmarkReporter {
 public:
  /// `display` may be null.
  explicit DeferredReporter(BenchmarkReporter* display) : display_(display) {}

  bool ReportContext(const Context& context) override {
    if (display_ == nullptr) return true;
    display_->SetErrorStream(&about_this_machine_);
    return display_->ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (Run run : runs) {
      if (display_ == nullptr || !run.counters.contains("repetition")) continue;
      run.run_name = {.function_name = run.run_name.function_name};
      run.repetition_index = static_cast<std::int64_t>(run.counters.extract("repetition").mapped());
      runs_.push_back(std::move(run));
    }
  }

  void Finalize() override {
    if (display_ == nullptr) return;
    std::ranges::stable_sort(runs_, {}, &Run::family_index);
    if (!runs_.empty()) display_->ReportRuns(runs_);
    display_->Finalize();
  }

 private:
  BenchmarkReporter* display_;
  std::vector<Run> runs_;
  /// It is of the first rank alone, and warns of CPU times that are not used.
  std::ostringstream about_this_machine_;
};

/// A repetition that was run and kept.
using Body = std::function<std::optional<Record>(std::size_t point)>;

void run_one(benchmark::State& state, const Body& body, std::size_t point) {
  std::optional<Record> record;
  if (state.KeepRunning()) record = body(point);
  // The sites make all their entries in that one call, so the rest are counted as a batch.
  const Measurement measured = record ? record->measurement : Measurement{};
  while (state.KeepRunningBatch(std::max<std::int64_t>(static_cast<std::int64_t>(measured.iterations) - 1, 1))) {
    state.SetIterationTime(measured.seconds);
  }
  if (!record) return;
  state.counters["repetition"] = record->repetition;
  for (const auto& [name, figure] : measured.figures) state.counters[name] = figure;
  if (measured.status != Status::ok) state.SetLabel(to_string(measured.status) + ": " + measured.detail);
}

/// Has Google Benchmark call `body` for each point, as many times as `repetitions` says.
void run_benchmarks(std::span<const Point> points, std::span<const int> repetitions, bool interleave,
                    const std::string& format, const Body& body) {
  std::array<std::string, 3> words{"dmebench", fmt::format("--benchmark_enable_random_interleaving={}", interleave),
                                   "--benchmark_format=" + (format.empty() ? "console" : format)};
  std::array arguments{words[0].data(), words[1].data(), words[2].data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());

  for (std::size_t point = 0; point < points.size(); ++point) {
    // Each repetition is a benchmark of its own, since it aborts if those of one differ in their iterations.
    for (int repetition = 0; repetition < repetitions[point]; ++repetition) {
      benchmark::RegisterBenchmark(points[point].key.name().c_str(), run_one, std::cref(body), point)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond)
          ->Iterations(2)
          ->Repetitions(1);
    }
  }
  DeferredReporter reporter(format.empty() ? nullptr : benchmark::CreateDefaultDisplayReporter());
  if (std::ranges::max(repetitions) > 0) benchmark::RunSpecifiedBenchmarks(&reporter, "all");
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
  const bool negated = filter.starts_with('-');
  regex_t pattern;
  std::vector<Point> kept;
  if (regcomp(&pattern, filter == "all" ? "." : filter.c_str() + (negated ? 1 : 0), REG_EXTENDED | REG_NOSUB) == 0) {
    const auto matches = [&](const std::string& name) { return regexec(&pattern, name.c_str(), 0, nullptr, 0) == 0; };
    // A slash ends any part of a name, the last one too.
    std::ranges::copy_if(points, std::back_inserter(kept), [&](const Point& point) {
      return (matches(point.key.name()) || matches(point.key.name() + '/')) != negated;
    });
    regfree(&pattern);
  }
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
  const auto run = [&](std::size_t point, bool warm_up) -> std::optional<Record> {
    progress.begin_step(points[point].key.name());
    if (missing[point].empty() || failure) return {};
    try {
      const int repetition = missing[point].back();
      const auto outcome =
          complete && !os::interrupted() ? engine.run(point, warm_up ? kWarmUp : repetition) : std::nullopt;
      complete = outcome.has_value();
      if (!complete || (warm_up && outcome->measurement.status == Status::ok)) return {};
      missing[point].resize(outcome->measurement.status == Status::ok ? missing[point].size() - 1 : 0);
      const Record record{points[point].key, repetition, outcome->measurement};
      keep(record);
      return record;
    } catch (const std::exception&) {
      failure = std::current_exception();
      return {};
    }
  };
  run_benchmarks(points, warm_ups, false, "", [&](std::size_t point) { return run(point, true); });
  run_benchmarks(points, repetitions, schedule.interleave, schedule.format,
                 [&](std::size_t point) { return run(point, false); });
  if (failure) std::rethrow_exception(failure);
  return complete;
}

}  // namespace dmebench::bench
