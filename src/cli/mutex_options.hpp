// The options that describe a mutex workload, which `mutex` and `trace` share.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "model/experiment.hpp"
#include "model/mutex/plan.hpp"
#include "model/mutex/setup_options.hpp"

namespace dmebench {

struct MutexOptions {
  OptionText hold;
  OptionText think;
  OptionText requesters;
  OptionText tree;
  OptionText quorums;
  OptionText cohort_bound;

  std::vector<Option> options();
};

/// Those options, read and checked.
class MutexChoice {
 public:
  explicit MutexChoice(const MutexOptions& options);

  /// An InputError if the options do not fit this algorithm at this many sites.
  void require_fit(const MutexInfo& algorithm, SiteId sites) const;
  /// An InputError if a requester is not a site even of the largest point.
  void require_requesters_within(SiteId most_sites) const;
  /// The caller then sets the run's length and seed.
  [[nodiscard]] MutexPlan plan(const MutexInfo& algorithm, SiteId sites, LoadSpec load, Network network,
                               const Trial& trial) const;

  [[nodiscard]] std::size_t requester_count(SiteId sites) const;
  [[nodiscard]] Duration hold() const { return hold_; }
  [[nodiscard]] std::optional<SiteId> file_sites() const { return setup_.file_sites(); }
  [[nodiscard]] Settings settings() const;

 private:
  Duration hold_;
  Duration think_;
  /// Empty if every site asks.
  std::vector<SiteId> requesters_;
  SetupOptions setup_;
};

}  // namespace dmebench
