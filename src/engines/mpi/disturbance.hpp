// Notices other programs on the sites' cores, and repeats the runs that they disturb.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "engines/mpi/binding.hpp"
#include "experiment/engine.hpp"
#include "os/cpu_time.hpp"

namespace dmebench::mpi {

/// Of one site in one run.
struct CpuUsage {
  os::ThreadTimes site;
  /// Only the first site on a CPU gives these: the times of each CPU of its core.
  std::map<int, os::CpuTimes> core;
};

class CpuMeter {
 public:
  /// Before the run, since it is slow. `binding` is null unless the site is the first on its CPU.
  void prepare(const Binding* binding);
  void start() { before_.site = os::thread_times(); }
  [[nodiscard]] CpuUsage stop() const;

 private:
  CpuUsage before_;
};

/// The most that any one of the sites' CPUs lost to other programs or to a hypervisor, in a run of this `length`.
Duration time_lost(std::span<const Binding> sites, std::span<const CpuUsage> usage, Duration length);

/// Adds `competing_load`, the share of the run that was lost, and `disturbed`.
void record_disturbance(Duration lost, Duration length, std::map<std::string, double>& figures);

class Retries {
 public:
  /// Calls `run` again, at most twice, while it is disturbed. A failure or an interruption is returned at once.
  std::optional<Outcome> least_disturbed(const std::function<std::optional<Outcome>()>& run);

 private:
  static constexpr double kMostCredit = 4;

  /// A retry costs 1 and a quiet run earns a half, so retries stop on a machine that is always busy.
  double credit_ = kMostCredit;
};

}  // namespace dmebench::mpi
