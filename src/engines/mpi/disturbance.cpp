#include "engines/mpi/disturbance.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace dmebench::mpi {
namespace {

constexpr double kMostShareLost = 0.05;
/// The kernel's own chores take less than this at a time, and another program's turn takes more.
constexpr Duration kLeastLoss = std::chrono::microseconds(500);
constexpr int kMostRetries = 2;

/// The least that a difference of two rounded times can stand for.
Duration at_least(Duration rounded) { return std::max(rounded - os::kTick, Duration::zero()); }

}  // namespace

void CpuMeter::prepare(const Binding* binding) {
  before_.core.clear();
  if (binding == nullptr) return;
  std::map<int, os::CpuTimes> times = os::cpu_times();
  for (const int cpu : binding->core.cpus) before_.core[cpu] = times[cpu];
}

CpuUsage CpuMeter::stop() const {
  const os::ThreadTimes site = os::thread_times();
  CpuUsage usage{.site = {site.ran - before_.site.ran, site.waited - before_.site.waited}};
  if (before_.core.empty()) return usage;
  std::map<int, os::CpuTimes> times = os::cpu_times();
  for (const auto& [cpu, before] : before_.core) {
    const os::CpuTimes& now = times[cpu];
    usage.core[cpu] = {now.busy - before.busy, now.idle - before.idle, now.stolen - before.stolen};
  }
  return usage;
}

Duration time_lost(std::span<const Binding> sites, std::span<const CpuUsage> usage, Duration length) {
  std::map<std::pair<int, int>, os::ThreadTimes> ours;
  for (std::size_t site = 0; site < sites.size(); ++site) {
    os::ThreadTimes& sum = ours[{sites[site].machine, sites[site].cpu}];
    sum.ran += usage[site].site.ran;
    sum.waited += usage[site].site.waited;
  }
  Duration worst{};
  for (std::size_t site = 0; site < sites.size(); ++site) {
    for (const auto& [cpu, times] : usage[site].core) {
      const auto used = ours.find({sites[site].machine, cpu});
      if (used == ours.end()) {  // another thread of the core
        worst = std::max(worst, at_least(times.busy));
        continue;
      }
      // Each of two bounds is too high alone. Time that the sites did not have may be idle time under a tick, and
      // time that they waited may have gone to each other.
      const Duration idle = times.idle > Duration::zero() ? times.idle + os::kTick : Duration::zero();
      const Duration not_ours = length - used->second.ran - idle;
      worst = std::max({worst, std::min(not_ours, used->second.waited + times.stolen), at_least(times.stolen)});
    }
  }
  return std::min(worst, length);
}

void record_disturbance(Duration lost, Duration length, std::map<std::string, double>& figures) {
  const double share = seconds(lost) / seconds(length);
  figures["competing_load"] = share;
  figures["disturbed"] = share > kMostShareLost && lost > kLeastLoss ? 1 : 0;
}

std::optional<Outcome> Retries::least_disturbed(const std::function<std::optional<Outcome>()>& run) {
  const auto load = [](const Outcome& outcome) { return outcome.measurement.figures.at("competing_load"); };
  std::optional<Outcome> best;
  for (int retries = 0;; ++retries, --credit_) {
    std::optional<Outcome> outcome = run();
    if (!outcome || outcome->measurement.status != Status::ok) return outcome;
    if (outcome->measurement.figures.at("disturbed") == 0) {
      credit_ = std::min(credit_ + 0.5, kMostCredit);
      return outcome;
    }
    if (!best || load(*outcome) < load(*best)) best = std::move(outcome);
    if (retries == kMostRetries || credit_ < 1) return best;
  }
}

}  // namespace dmebench::mpi
