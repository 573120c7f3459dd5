// A family is a kind of problem, such as mutual exclusion. Commands, result files and reports are generic over it.
#pragma once

#include <memory>

#include "engines/check/search.hpp"
#include "experiment/experiment.hpp"
#include "families/network_options.hpp"
#include "families/option.hpp"
#include "report/diagrams/diagram.hpp"
#include "report/schema.hpp"

namespace dmebench::inline families {

/// The options that every sweep has, read and checked.
struct SweepContext {
  std::string algorithms;
  bool simulated = false;
  /// --sites, or as many as --places names, or else powers of two up to the number of ranks (16 with no launcher).
  std::vector<SiteId> sites;
  bool sites_were_given = false;
  NetworkChoice network;
  std::uint64_t seed = 1;
  double effort = 1;
  /// --benchmark_min_time.
  std::optional<Duration> min_time;

  /// Each repetition draws its own workload, so that intervals take in chance as well as the machine.
  [[nodiscard]] std::uint64_t seed_of(int repetition) const { return Random::stream(seed, repetition).next(); }
};

struct Sweep {
  std::vector<Point> points;
  /// The command's own settings. Those of the sweep options are added to them.
  Settings settings;
  /// Roughly how long the shortest repetition of every point waits, for added delays and for arrivals.
  std::chrono::duration<double> delay_per_round{};
  bool stalls_are_findings = false;
  /// Lines for standard error, printed once.
  std::vector<std::string> notes;
  /// What is known before any point runs. It is printed above a plain table, and for other formats on standard error.
  std::string preface;
};

/// An InputError if a sweep would have more points than the limit.
void require_sweep_size(std::size_t points);

struct TraceContext {
  std::string algorithm;
  bool simulated = false;
  NetworkChoice network;
  /// --sites, if it was given, and the number to take if a file does not fix one either.
  std::optional<SiteId> given_sites;
  SiteId usual_sites = 0;
  std::uint64_t seed = 1;

  /// An InputError if that is too many to draw.
  [[nodiscard]] SiteId sites(std::optional<SiteId> file_sites) const;
};

struct TracedRun {
  Point point;
  Settings settings;
  /// What is wrong with the algorithm, if it is flawed on purpose.
  std::string flaw;
  bool stalls_are_findings = false;
  /// Lines for standard error, printed once.
  std::vector<std::string> notes;
};

struct CheckContext {
  OptionText algorithms;
  /// Empty unless --sites was given.
  std::vector<SiteId> sites;
  check::SearchOptions search;
};

/// A family's part in one command: the options that it adds, and what it makes of them.
template <class Context, class Result>
class Role : Pinned {
 public:
  virtual ~Role() = default;

  virtual std::vector<Option> options() = 0;
  /// Called once the options are filled, in every process. Points outlive the context, so they copy what they need.
  [[nodiscard]] virtual Result run(const Context& context) const = 0;
};

using Sweeping = Role<SweepContext, Sweep>;
using Tracing = Role<TraceContext, TracedRun>;
/// It searches, and prints its table.
using Checking = Role<CheckContext, Exit>;

struct Family {
  /// Its name, columns, ranking rule and plots.
  const report::Schema* schema = nullptr;
  /// Of the command that has its name.
  std::string summary;
  std::string examples;
  std::unique_ptr<Sweeping> (*sweeping)() = nullptr;

  // The rest is optional.
  /// "a mutex algorithm"
  std::string member;
  /// Says whether a word of --algorithms is this family's, which is how `check` and `trace` choose one.
  bool (*has)(const std::string& name) = nullptr;
  /// Prints its part of `dmebench list`.
  void (*list)() = nullptr;
  std::unique_ptr<Tracing> (*tracing)() = nullptr;
  std::unique_ptr<Checking> (*checking)() = nullptr;
  diagrams::Diagram (*draw_scenario)(const std::string& file, const OptionText& algorithm) = nullptr;
};

}  // namespace dmebench::inline families
