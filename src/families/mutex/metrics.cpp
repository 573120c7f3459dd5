#include "families/mutex/metrics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "families/mutex/load.hpp"

namespace dmebench::mutex {
namespace {

using Figures = std::map<std::string, double>;

double total(const Tally& tally, std::uint64_t SiteSummary::* field) {
  std::uint64_t sum = 0;
  for (const SiteSummary& site : tally.sites) sum += site.*field;
  return static_cast<double>(sum);
}

double highest(const Tally& tally, std::uint64_t SiteSummary::* field) {
  return static_cast<double>(std::ranges::max(tally.sites, {}, field).*field);
}

/// "site 1 waits for Reply from site 3; sites 2,4 ...", with sites in the same predicament together.
std::string stall_report(const Tally& tally) {
  constexpr std::size_t kMostClauses = 12;
  std::map<std::string, std::vector<SiteId>> sites_by_predicament;
  for (const SiteSummary& site : tally.sites) {
    if (!site.predicament.empty()) sites_by_predicament[site.predicament].push_back(site.site);
  }
  std::map<SiteId, std::string> clauses;
  for (auto& [predicament, sites] : sites_by_predicament) {
    std::ranges::sort(sites);
    clauses[sites.front()] =
        fmt::format("{} {} {}", sites.size() == 1 ? "site" : "each of sites", format_site_list(sites), predicament);
  }
  std::vector<std::string> shown;
  for (const auto& [first, clause] : clauses) {
    if (shown.size() < kMostClauses) shown.push_back(clause);
  }
  if (clauses.size() > shown.size()) shown.push_back(fmt::format("and {} more", clauses.size() - shown.size()));
  return fmt::to_string(fmt::join(shown, "; "));
}

bool is_one_sided(const MutexPlan& plan) { return plan.algorithm->kind == MutexClass::one_sided; }

std::size_t first_recovery_type(const MutexPlan& plan) {
  return plan.algorithm->message_names.size() - plan.algorithm->recovery_message_types;
}

/// A site takes number n only on hearing that n - 1 is finished. So no number is skipped, and one was taken twice
/// exactly if there are more entries than numbers.
std::optional<std::string> repeated_numbers(const Tally& tally) {
  const double entries = total(tally, &SiteSummary::entries);
  const double numbers = highest(tally, &SiteSummary::highest_number);
  if (entries <= numbers) return std::nullopt;
  return fmt::format("{} of {} entries did not follow the exit before them", entries - numbers, entries);
}

void add_message_counts(const MutexPlan& plan, const Tally& tally, double entries, Figures& figures) {
  double messages = 0;
  for (std::size_t type = 0; type < first_recovery_type(plan); ++type) {
    const auto count = static_cast<double>(tally.messages_by_type[type]);
    figures["messages_per_cs." + plan.algorithm->message_names[type]] = count / entries;
    messages += count;
  }
  figures["messages_per_cs"] = messages / entries;
  figures["bytes_per_cs"] = static_cast<double>(tally.bytes) / entries;
  figures["busiest_site_messages_per_cs"] = highest(tally, &SiteSummary::messages_handled) / entries;
}

void add_counts(const MutexPlan& plan, const Tally& tally, Figures& figures) {
  const double entries = total(tally, &SiteSummary::counted_entries);
  if (entries == 0) return;
  if (!is_one_sided(plan)) add_message_counts(plan, tally, entries, figures);
  figures["handoff_share"] = static_cast<double>(tally.handoffs) / entries;

  Mean share;
  double squares = 0;
  for (const SiteSummary& site : tally.sites) {
    if (site.crashed || !std::ranges::binary_search(plan.requesters, site.site)) continue;
    share.add(static_cast<double>(site.timed_entries));
    squares += std::pow(static_cast<double>(site.timed_entries), 2);
  }
  if (squares > 0) figures["fairness"] = share.value() * share.total / squares;
}

/// The system fell behind if it finished later after the last arrival than one request and chance can explain. Of n
/// arrivals at a system that just keeps up, under the square root of n are left waiting.
bool saturated(const MutexPlan& plan, const Tally& tally) {
  const Duration horizon = poisson_horizon(plan);
  const double last_request = tally.response.percentile(0.5);
  const double by_chance = static_cast<double>(horizon.count()) / std::max(std::sqrt(poisson_arrivals(plan)), 10.0);
  return static_cast<double>((tally.window_end - horizon).count()) > last_request + by_chance;
}

void add_times(const MutexPlan& plan, const Tally& tally, Measurement& measurement) {
  const Mean response = tally.response.overall();
  if (response.count == 0) return;
  const auto timed = static_cast<double>(response.count);
  measurement.iterations = response.count;
  // At low load the time between one exit and the next request is the harness's own.
  const bool low = plan.load.kind == LoadKind::low;
  const Duration start =
      plan.load.kind == LoadKind::high ? std::max(tally.window_start, plan.faults.warm_until) : Duration::zero();
  measurement.seconds = low ? response.total / 1e9 : seconds(tally.window_end - start);

  Figures& figures = measurement.figures;
  if (measurement.seconds > 0) figures["throughput_per_s"] = timed / measurement.seconds;
  figures["response_us"] = response.value() / 1e3;
  figures["response_p50_us"] = tally.response.percentile(0.5) / 1e3;
  figures["response_p99_us"] = tally.response.percentile(0.99) / 1e3;
  figures["sojourn_us"] = tally.sojourn.value() / 1e3;
  figures["max_wait_us"] = microseconds(tally.longest_wait);
  figures["overtaken_share"] = low ? 0 : static_cast<double>(tally.overtaken) / timed;
  if (!low && tally.sync_delay.count > 0) figures["sync_delay_us"] = tally.sync_delay.value() / 1e3;
  if (!low && !is_one_sided(plan) && tally.sync_hops.count > 0) figures["sync_hops"] = tally.sync_hops.value();
  if (plan.load.kind == LoadKind::poisson) {
    figures["offered_per_s"] = plan.load.rate;
    figures["saturated"] = saturated(plan, tally) ? 1 : 0;
  }
}

}  // namespace

Prediction predicted_messages(const MutexPlan& plan) {
  const auto predict = [&](LoadKind load) { return plan.algorithm->predict({plan.setup, load, plan.requesters}); };
  if (plan.algorithm->predict == nullptr || !plan.faults.faults.empty()) return std::nullopt;
  if (plan.load.kind == LoadKind::low) return predict(LoadKind::low);
  const Prediction high = predict(LoadKind::high);
  const bool saturating = plan.load.kind == LoadKind::high && plan.think == Duration::zero();
  return saturating || high == predict(LoadKind::low) ? high : std::nullopt;
}

Measurement measure(const MutexPlan& plan, const Tally& tally, Ending ending) {
  Measurement measurement;
  Figures& figures = measurement.figures;
  figures["entries"] = total(tally, &SiteSummary::counted_entries);
  // Tables work 1/(sd+E) out from it, and that is the throughput only when no site stops to think.
  if (plan.load.kind != LoadKind::high || plan.think == Duration::zero()) figures["hold_us"] = microseconds(plan.hold);
  figures["requesters"] = static_cast<double>(plan.requesters.size());
  if (const Prediction expected = predicted_messages(plan)) figures["expected_messages_per_cs"] = *expected;
  if (!plan.algorithm->flaw.empty()) measurement.texts["flaw"] = plan.algorithm->flaw;

  const Fencing fencing = plan.fallible() ? check_fencing(tally) : Fencing{.violation = repeated_numbers(tally)};
  if (!fencing.violation && std::ranges::any_of(tally.sites, &SiteSummary::stopped_the_clock)) {
    return {.status = Status::skipped,
            .detail = "a site with no rival enters again and again in no time; give a longer --hold or --think"};
  }
  const auto recovery = std::span(tally.messages_by_type).subspan(first_recovery_type(plan));
  const auto recovery_messages = static_cast<double>(std::reduce(recovery.begin(), recovery.end()));
  if (fencing.violation) {
    measurement.status = Status::unsafe;
    measurement.detail = *fencing.violation;
  } else if (ending == Ending::stalled) {
    measurement.status = Status::stalled;
    measurement.detail = stall_report(tally);
  } else if (plan.faults.faults.empty() && std::ranges::any_of(tally.sites, &SiteSummary::cut_short)) {
    measurement.status = Status::skipped;
    measurement.detail = "a live site was suspected, which cut the run short; raise --suspect-after";
  } else if (ending == Ending::restless) {
    measurement.status = Status::error;
    measurement.detail = "its messages go on while nobody asks; if they should, register it with `.restless = true`";
  } else {
    add_counts(plan, tally, figures);
    add_times(plan, tally, measurement);
  }
  if (plan.fallible()) {
    figures["recovery_messages"] = recovery_messages;
    figures["fenced"] = static_cast<double>(fencing.fenced);
    add_recovery_figures(plan, tally, measurement);
  }
  return measurement;
}

}  // namespace dmebench::mutex
