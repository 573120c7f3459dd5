// The options that describe a mutex workload, which `mutex` and `trace` share.
#pragma once

#include <vector>

#include "experiment/experiment.hpp"
#include "families/mutex/plan.hpp"
#include "families/mutex/setup_options.hpp"
#include "families/option.hpp"

namespace dmebench::mutex {

struct MutexOptions {
  OptionText hold;
  OptionText think;
  OptionText requesters;
  OptionText tree;
  OptionText quorums;
  OptionText cohort_bound;
  std::vector<std::string> faults;
  OptionText suspect_after;

  std::vector<Option> options();
};

/// Those options, read and checked.
class MutexChoice {
 public:
  explicit MutexChoice(const MutexOptions& options);

  /// An InputError if the options do not fit this algorithm at this many sites, under this load.
  void require_fit(const MutexInfo& algorithm, SiteId sites, LoadSpec load) const;
  /// An InputError if a requester is not a site even of the largest point.
  void require_requesters_within(SiteId most_sites) const;
  /// Why the algorithm cannot run with these options, if it cannot.
  [[nodiscard]] std::optional<std::string> misfit(const MutexInfo& algorithm, bool simulated, bool delayed) const;
  /// Fills in the plan, whose algorithm, network, load, length and seed are set.
  [[nodiscard]] MutexPlan complete(MutexPlan plan, SiteId sites, const Trial& trial) const;

  [[nodiscard]] bool has_faults() const { return !faults_.empty(); }
  [[nodiscard]] std::size_t requester_count(SiteId sites) const;
  [[nodiscard]] std::optional<SiteId> file_sites() const { return setup_.file_sites(); }
  [[nodiscard]] Settings settings() const;
  [[nodiscard]] const std::vector<std::string>& notes() const { return setup_.notes(); }

 private:
  Duration hold_;
  Duration think_;
  /// Empty if every site asks.
  std::vector<SiteId> requesters_;
  SetupOptions setup_;
  std::vector<faults::Fault> faults_;
  std::optional<Duration> suspect_after_;
};

}  // namespace dmebench::mutex
