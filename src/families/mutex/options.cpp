#include "families/mutex/options.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/mutex/planting.hpp"

namespace dmebench::mutex {
namespace {

/// Enough for the token to visit each group several times. A lone requester makes no batch.
std::uint64_t entries_in_batched_rounds(const MutexPlan& plan) {
  constexpr std::uint64_t kRounds = 8;
  std::map<int, int> requesters_by_group;
  for (const SiteId site : plan.requesters) ++requesters_by_group[plan.setup.group_of(site)];
  const auto batching = std::ranges::count_if(requesters_by_group, [](const auto& group) { return group.second > 1; });
  return requesters_by_group.size() > 1 ? kRounds * batching * plan.setup.cohort_bound : 0;
}

}  // namespace

std::vector<Option> MutexOptions::options() {
  return {
      {"--hold", "DURATION", "Time in the critical section, E (10us)", &hold},
      {"--think", "DURATION", "Time between leaving and asking again, at high load (0us)", &think},
      {"--requesters", "LIST", "The sites that ask, such as 1-6 (all)", &requesters},
      {"--tree", "SHAPE|FILE", "Raymond's tree: binary, line, star or a file (binary)", &tree},
      {"--quorums", "SHAPE|FILE", "Maekawa's quorums: auto, grid or a file (auto)", &quorums},
      {"--cohort-bound", "COUNT", "The most entries that `cohort` makes in one place while another waits (32)",
       &cohort_bound},
      {"--fault", "KIND",
       "crash-holder, crash-idle, crash:SITE, lose-token or pause-holder:DURATION; @TIME after it sets when", &faults},
      {"--suspect-after", "DURATION",
       "The silence after which a recovering algorithm suspects a site (300ms + 10T + 2E)", &suspect_after},
  };
}

MutexChoice::MutexChoice(const MutexOptions& options)
    : hold_(parse_duration(options.hold.value_or("10us"), "--hold")),
      think_(parse_duration(options.think.value_or("0us"), "--think")),
      setup_(options.quorums, options.tree, options.cohort_bound) {
  for (const std::string& list : options.faults) {
    for (const std::string& fault : split(list)) faults_.push_back(faults::Fault::parse(fault));
  }
  if (options.suspect_after) suspect_after_ = parse_duration(*options.suspect_after, "--suspect-after");
  if (suspect_after_ && *suspect_after_ < std::chrono::microseconds(10)) {
    throw InputError("--suspect-after: '{}' is less than the least, 10us", *options.suspect_after);
  }
  if (options.requesters.value_or("all") == "all") return;
  requesters_ = parse_site_list(*options.requesters, "--requesters", 0, limits::kSites - 1);
  std::ranges::sort(requesters_);
}

/// One list serves a whole sweep, so a smaller N has those of the requesters that it can.
std::size_t MutexChoice::requester_count(SiteId sites) const {
  return requesters_.empty() ? sites : std::ranges::lower_bound(requesters_, sites) - requesters_.begin();
}

void MutexChoice::require_fit(const MutexInfo& algorithm, SiteId sites, LoadSpec load) const {
  setup_.require_fit(algorithm, sites);
  if (requester_count(sites) == 0) {
    throw InputError("--requesters: none of {} is among the {} sites, which are numbered from 0",
                     format_site_list(requesters_), sites);
  }
  if (load.kind == LoadKind::low &&
      std::ranges::count(faults_, faults::FaultKind::pause_holder, &faults::Fault::kind) > 0) {
    throw InputError("--fault: at low load nobody else asks while the holder is paused; use --load high or a rate");
  }
}

void MutexChoice::require_requesters_within(SiteId most_sites) const {
  if (!requesters_.empty() && requesters_.back() >= most_sites) {
    throw InputError("--requesters: there is no site {}; the sites are 0 to {}", requesters_.back(), most_sites - 1);
  }
}

std::optional<std::string> MutexChoice::misfit(const MutexInfo& algorithm, bool simulated, bool delayed) const {
  if (algorithm.kind == MutexClass::one_sided) {
    if (simulated) return "it is built on MPI's one-sided calls, which the simulator does not have";
    if (delayed) return "it sends no messages for --latency, --jitter or --rtt to delay";
    if (has_faults()) return "it sends no messages, so --fault cannot stop them";
  }
  const bool has_token = std::ranges::find(algorithm.message_names, "Token") != algorithm.message_names.end();
  if (!has_token && std::ranges::find(faults_, faults::FaultKind::lose_token, &faults::Fault::kind) != faults_.end()) {
    return "it has no token to lose";
  }
  return std::nullopt;
}

MutexPlan MutexChoice::complete(MutexPlan plan, SiteId sites, const Trial& trial) const {
  plan.setup = setup_.make_setup(*plan.algorithm, sites);
  // Ties make sites enter in the order of their numbers, and in a cyclic quorum each would arbitrate for the next.
  if (setup_.has_cyclic_quorums() && !plan.traced) plan.setup.quorums = renumbered(plan.setup.quorums, plan.seed);
  plan.hold = hold_;
  plan.think = think_;
  plan.requesters = requesters_;
  plan.requesters.resize(requester_count(sites));
  if (requesters_.empty()) std::iota(plan.requesters.begin(), plan.requesters.end(), 0);
  plan.setup.groups = plan.network.place_of_site;
  if (plan.setup.groups.empty()) plan.setup.groups.assign(trial.host_of_site.begin(), trial.host_of_site.end());
  if (plan.algorithm->batches_groups && plan.load.kind == LoadKind::high && !plan.traced &&
      trial.repetition != kWarmUp) {
    plan.least_entries = std::max(plan.least_entries, entries_in_batched_rounds(plan));
  }
  plan.faults.suspect_after = suspect_after_.value_or(default_suspect_after(plan));
  if (trial.repetition != kWarmUp) plant_faults(plan, faults_);
  return plan;
}

Settings MutexChoice::settings() const {
  Settings settings{{"hold", format_duration(hold_)},
                    {"think", format_duration(think_)},
                    {"requesters", requesters_.empty() ? "all" : format_site_list(requesters_)}};
  setup_.add_to(settings);
  for (const faults::Fault& fault : faults_) settings["fault"] += (&fault == faults_.data() ? "" : ",") + fault.name();
  if (suspect_after_) settings["suspect-after"] = format_duration(*suspect_after_);
  return settings;
}

}  // namespace dmebench::mutex
