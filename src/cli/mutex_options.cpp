#include "cli/mutex_options.hpp"

#include <algorithm>
#include <numeric>

#include "model/limits.hpp"
#include "model/text.hpp"

namespace dmebench {

std::vector<Option> MutexOptions::options() {
  return {
      {"--hold", "DURATION", "Time in the critical section, E (10us)", &hold},
      {"--think", "DURATION", "Time between leaving and asking again, at high load (0us)", &think},
      {"--requesters", "LIST", "The sites that ask, such as 1-6 (all)", &requesters},
      {"--tree", "SHAPE|FILE", "Raymond's tree: binary, line, star or a file (binary)", &tree},
      {"--quorums", "SHAPE|FILE", "Maekawa's quorums: auto, grid or a file (auto)", &quorums},
      {"--cohort-bound", "COUNT", "The most entries that `cohort` makes in one place while another waits (32)",
       &cohort_bound},
  };
}

MutexChoice::MutexChoice(const MutexOptions& options)
    : hold_(parse_duration(options.hold.value_or("10us"), "--hold")),
      think_(parse_duration(options.think.value_or("0us"), "--think")),
      setup_(options.quorums, options.tree, options.cohort_bound) {
  if (options.requesters.value_or("all") == "all") return;
  requesters_ = parse_site_list(*options.requesters, "--requesters", 0, limits::kSites - 1);
  std::ranges::sort(requesters_);
}

/// One list serves a whole sweep, so a smaller N has those of the requesters that it can.
std::size_t MutexChoice::requester_count(SiteId sites) const {
  return requesters_.empty() ? sites : std::ranges::lower_bound(requesters_, sites) - requesters_.begin();
}

void MutexChoice::require_fit(const MutexInfo& algorithm, SiteId sites) const {
  setup_.require_fit(algorithm, sites);
  if (requester_count(sites) == 0) {
    throw InputError("--requesters: none of {} is among the {} sites, which are numbered from 0",
                     format_site_list(requesters_), sites);
  }
}

void MutexChoice::require_requesters_within(SiteId most_sites) const {
  if (!requesters_.empty() && requesters_.back() >= most_sites) {
    throw InputError("--requesters: there is no site {}; the sites are 0 to {}", requesters_.back(), most_sites - 1);
  }
}

MutexPlan MutexChoice::plan(const MutexInfo& algorithm, SiteId sites, LoadSpec load, Network network,
                            const Trial& trial) const {
  MutexPlan plan{.algorithm = &algorithm,
                 .setup = setup_.make_setup(algorithm, sites),
                 .network = std::move(network),
                 .load = load,
                 .hold = hold_,
                 .think = think_,
                 .requesters = requesters_};
  plan.requesters.resize(requester_count(sites));
  if (requesters_.empty()) std::iota(plan.requesters.begin(), plan.requesters.end(), 0);
  plan.setup.groups = plan.network.place_of_site;
  if (plan.setup.groups.empty()) plan.setup.groups.assign(trial.host_of_site.begin(), trial.host_of_site.end());
  return plan;
}

Settings MutexChoice::settings() const {
  Settings settings{{"hold", format_duration(hold_)},
                    {"think", format_duration(think_)},
                    {"requesters", requesters_.empty() ? "all" : format_site_list(requesters_)}};
  setup_.add_to(settings);
  return settings;
}

}  // namespace dmebench
