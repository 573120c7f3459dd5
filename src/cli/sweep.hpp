// What `mutex` and `deadlock` share: the sweep options, and running points into tables and a result file.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cli/network_options.hpp"
#include "model/experiment.hpp"

namespace dmebench {

struct SweepOptions {
  OptionText algorithms;
  OptionText sites;
  OptionText engine;
  NetworkOptions network;
  OptionText placement;
  OptionText seed;
  OptionText repetitions;
  OptionText min_time;
  OptionText filter;
  OptionText format;
  bool in_message_times = false;
  OptionText out;
  bool overwrite = false;
  bool resume = false;

  std::vector<Option> options();
};

/// Those options, read and checked.
struct SweepContext {
  bool simulated = false;
  /// --sites, or as many as --places names, or else powers of two up to the number of ranks (16 with no launcher).
  std::vector<SiteId> sites;
  bool sites_were_given = false;
  NetworkChoice network;
  std::uint64_t seed = 1;
  /// --benchmark_min_time.
  std::optional<Duration> min_time;

  /// Each repetition draws its own workload, so that intervals take in chance as well as the machine.
  [[nodiscard]] std::uint64_t seed_of(int repetition) const { return Random::stream(seed, repetition).next(); }
};

struct Sweep {
  std::vector<Point> points;
  /// The command's own settings. Those of the sweep options are added to them.
  Settings settings;
  /// Roughly how long one repetition of every point spends on added delays. The default repetitions are cut to fit.
  std::chrono::duration<double> delay_per_round{};
  bool stalls_are_findings = false;
  /// Lines for standard error, printed once.
  std::vector<std::string> notes;
};

/// `plan` is called in every process. Its points outlive the context, so they must copy what they need.
Exit run_sweep(const SweepOptions& options, const std::function<Sweep(const SweepContext&)>& plan);

/// An InputError if a sweep would have more points than the limit.
void require_sweep_size(std::size_t points);

}  // namespace dmebench
