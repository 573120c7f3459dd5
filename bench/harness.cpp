#include "bench/harness.hpp"

#include <benchmark/benchmark.h>
#include <regex.h>

#include <algorithm>
#include <array>
#include <exception>
#include <numeric>
#include <sstream>

#include "base/error.hpp"
#include "bench/progress_bar.hpp"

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
  // Given "all", it would grow its list by one at a time, and take time that is the square of their number.
  if (std::ranges::max(repetitions) > 0) benchmark::RunSpecifiedBenchmarks(&reporter, "^");
  benchmark::ClearRegisteredBenchmarks();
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

void run_points(Repetitions& repetitions, const Schedule& schedule) {
  const std::span<const Point> points = repetitions.points();
  std::vector<int> counts;
  counts.reserve(points.size());
  for (std::size_t point = 0; point < points.size(); ++point)
    counts.push_back(static_cast<int>(repetitions.missing(point)));
  const std::size_t warm_ups = schedule.interleave ? points.size() : 0;
  ProgressBar progress(std::reduce(counts.begin(), counts.end(), warm_ups), schedule.terminal);
  for (std::size_t point = 0; point < warm_ups; ++point) {
    progress.begin_step(points[point].key.name());
    repetitions.warm_up(point);
  }

  std::exception_ptr failure;  // Google Benchmark does not expect its benchmarks to throw
  run_benchmarks(points, counts, schedule.interleave, schedule.format, [&](std::size_t point) -> std::optional<Record> {
    progress.begin_step(points[point].key.name());
    try {
      if (!failure) return repetitions.next(point);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    return std::nullopt;
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace dmebench::bench
