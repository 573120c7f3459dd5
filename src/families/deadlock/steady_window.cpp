#include "families/deadlock/steady_window.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace dmebench::deadlock {
namespace {

/// When the first process made its last commit. It is 0 if that was also its first.
Duration first_finish(const Workload& workload, const std::vector<LogEntry>& log) {
  std::vector<std::optional<Duration>> last(workload.processes);
  for (const LogEntry& entry : log) {
    if (entry.kind == LogEntry::Kind::committed)
      last[entry.process] = last[entry.process] ? entry.time : Duration::zero();
  }
  return std::ranges::min(last).value_or(Duration::zero());
}

}  // namespace

SteadyWindow::SteadyWindow(const DeadlockPlan& plan, const std::vector<LogEntry>& log)
    : detects_(plan.method->detects()) {
  if (!plan.restarts) return;
  const Duration end = plan.workload().endless ? plan.horizon : first_finish(plan.workload(), log);
  width_ = end / (kBatches + (kBatches / kWindowOverWarmUp));
  start_ = end - (kBatches * width_);
}

SteadyWindow::Batch* SteadyWindow::batch_at(Duration time) {
  return time >= start_ && time < start_ + (kBatches * width_) ? &batches_.at((time - start_) / width_) : nullptr;
}

void SteadyWindow::read(const LogEntry& entry, const std::optional<Ruling>& ruling) {
  const bool ends = entry.kind == LogEntry::Kind::committed || entry.kind == LogEntry::Kind::aborted;
  Batch* batch = ends || ruling ? batch_at(entry.time) : nullptr;
  if (batch == nullptr) return;
  if (ends) ++(entry.kind == LogEntry::Kind::committed ? batch->commits : batch->aborts);
  if (!ruling) return;
  if (ruling->kind == AbortKind::deadlocked) ++batch->deadlocks;
  if (ruling->kind == AbortKind::phantom && detects_) ++batch->phantoms;
  batch->detection_us += microseconds(ruling->delay);
}

void SteadyWindow::add_figures(const std::vector<SiteFindings>& sites, Measurement& measurement) {
  if (width_ == Duration::zero()) return;
  for (const SiteFindings& site : sites) {
    for (const auto& [time, count] : site.control_sent_at) {
      if (Batch* batch = batch_at(time)) batch->control_messages += static_cast<double>(count);
    }
  }
  const auto add = [&](const std::string& figure, Watch watch, auto ratio_in) {
    std::array<Ratio, kBatches> ratios;
    std::ranges::transform(batches_, ratios.begin(), ratio_in);
    add_steady_figure(measurement, figure, ratios, watch);
  };
  add("throughput_per_s", Watch::yes, [&](const Batch& batch) { return Ratio{batch.commits, seconds(width_)}; });
  add("detection_us", Watch::no, [](const Batch& batch) { return Ratio{batch.detection_us, batch.deadlocks}; });
  add("deadlocks_per_commit", Watch::no, [](const Batch& batch) { return Ratio{batch.deadlocks, batch.commits}; });
  add("aborts_per_commit", Watch::no, [](const Batch& batch) { return Ratio{batch.aborts, batch.commits}; });
  add("phantom_per_commit", Watch::no, [](const Batch& batch) { return Ratio{batch.phantoms, batch.commits}; });
  add("needless_per_commit", Watch::no,
      [](const Batch& batch) { return Ratio{std::max(batch.aborts - batch.deadlocks, 0.0), batch.commits}; });
  add("control_messages_per_commit", Watch::no,
      [](const Batch& batch) { return Ratio{batch.control_messages, batch.commits}; });

  measurement.iterations = 0;
  for (const Batch& batch : batches_) measurement.iterations += static_cast<std::uint64_t>(batch.commits);
  measurement.seconds = seconds(kBatches * width_);
  // With no commit the batches agree, and yet say nothing of the rate.
  if (measurement.iterations == 0) measurement.batch_means["throughput_per_s"].batches = 0;
}

}  // namespace dmebench::deadlock
