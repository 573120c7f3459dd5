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

std::string starvation_report(const Tally& tally) {
  const SiteSummary& starved = *std::ranges::min_element(tally.sites, {}, &SiteSummary::waiting_since);
  return fmt::format("starvation: site {} waits in vain while others enter again and again; ", starved.site);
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

bool has_steady_state(const MutexPlan& plan) { return plan.faults.faults.empty(); }

/// One ratio for each batch of the window.
std::vector<Ratio> by_batch(auto ratio_in) {
  std::vector<Ratio> batches;
  for (Phase phase = kFirstBatch; phase < kStopping; ++phase) batches.push_back(ratio_in(phase));
  return batches;
}

/// Turns counts into costs for each entry.
class Costs {
 public:
  Costs(const MutexPlan& plan, const Tally& tally)
      : steady_(has_steady_state(plan)), entries_(total(tally, &SiteSummary::counted_entries)) {
    for (Phase phase = kFirstBatch; phase < kStopping; ++phase)
      requests_ += static_cast<double>(tally.phases[phase].requests);
  }

  /// A count that is a multiple of the run's entries is a fixed cost, which the window's edges would only blur.
  [[nodiscard]] bool takes_whole_run(double whole) const {
    return !steady_ || requests_ == 0 || std::fmod(whole, entries_) == 0;
  }
  [[nodiscard]] double of(double whole, double in_window) const {
    return takes_whole_run(whole) ? whole / entries_ : in_window / requests_;
  }

 private:
  bool steady_;
  double entries_;
  double requests_ = 0;
};

/// Over the whole run, and over the window.
std::pair<double, double> sums(auto count_in) {
  std::pair<double, double> sums;
  for (Phase phase = 0; phase <= kOver; ++phase) {
    sums.first += static_cast<double>(count_in(phase));
    if (in_window(phase)) sums.second += static_cast<double>(count_in(phase));
  }
  return sums;
}

void add_message_counts(const MutexPlan& plan, const Tally& tally, Measurement& measurement) {
  Figures& figures = measurement.figures;
  const Costs costs(plan, tally);
  std::vector<Ratio> batches =
      by_batch([&](Phase phase) { return Ratio{0, static_cast<double>(tally.phases[phase].requests)}; });
  double messages = 0;
  for (std::size_t type = 0; type < first_recovery_type(plan); ++type) {
    const auto sent_in = [&](int phase) {
      return static_cast<double>(tally.messages[Tally::place_of(type, static_cast<Phase>(phase))]);
    };
    const auto [whole, windowed] = sums(sent_in);
    const double cost = figures["messages_per_cs." + plan.algorithm->message_names[type]] = costs.of(whole, windowed);
    messages += cost;
    figures["messages"] += whole;
    for (int batch = 0; batch < kBatches; ++batch) {
      batches[batch].top += costs.takes_whole_run(whole) ? cost * batches[batch].bottom : sent_in(kFirstBatch + batch);
    }
  }
  if (has_steady_state(plan)) add_steady_figure(measurement, "messages_per_cs", batches, Watch::yes);
  figures["messages_per_cs"] = messages;
  const auto [whole_bytes, window_bytes] = sums([&](Phase phase) { return tally.phases[phase].bytes; });
  figures["bytes_per_cs"] = costs.of(whole_bytes, window_bytes);
  figures["busiest_site_messages_per_cs"] =
      costs.of(highest(tally, &SiteSummary::messages_handled), highest(tally, &SiteSummary::window_messages));
}

/// Jain's index. Under the other loads it would only show how evenly the seed chose.
void add_fairness(const MutexPlan& plan, const Tally& tally, Figures& figures) {
  Mean share;
  double squares = 0;
  for (const SiteSummary& site : tally.sites) {
    if (site.crashed || !std::ranges::binary_search(plan.requesters, site.site)) continue;
    share.add(static_cast<double>(site.timed_entries));
    squares += std::pow(static_cast<double>(site.timed_entries), 2);
  }
  if (squares > 0) figures["fairness"] = share.value() * share.total / squares;
}

/// The system fell behind if it finished later after the last arrival than one request and chance can explain. Where
/// R sites that just keep up share n arrivals, about the square root of nR are left waiting.
bool saturated(const MutexPlan& plan, const Tally& tally) {
  const double by_chance =
      3 * std::sqrt(static_cast<double>(poisson_arrivals(plan) * plan.requesters.size())) / plan.load.rate;
  return seconds(tally.window_end - poisson_horizon(plan)) > (tally.response.percentile(0.5) / 1e9) + by_chance;
}

void add_throughput(const MutexPlan& plan, const Tally& tally, Measurement& measurement) {
  const auto timed = static_cast<double>(measurement.iterations);
  if (plan.load.kind == LoadKind::poisson) {
    // Over the whole run, since under overload the window's first arrivals wait behind those of the warm-up.
    measurement.seconds = seconds(tally.window_end) * timed / total(tally, &SiteSummary::counted_entries);
  } else if (plan.load.kind == LoadKind::high && !has_steady_state(plan)) {
    measurement.seconds = seconds(tally.window_end - plan.faults.warm_until);
  } else {
    // At low load the time between one exit and the next request is the harness's own.
    const bool low = plan.load.kind == LoadKind::low;
    Duration began = std::max(tally.phases[kStarting].closed_at, tally.phases[kWarmingUp].closed_at);
    const std::vector<Ratio> batches = by_batch([&](Phase phase) {
      const PhaseTally& batch = tally.phases[phase];
      if (batch.response.count == 0) return Ratio{};
      const double time =
          low ? batch.response.total / 1e9 : seconds(batch.closed_at - std::exchange(began, batch.closed_at));
      measurement.seconds += time;
      return Ratio{static_cast<double>(batch.response.count), time};
    });
    if (has_steady_state(plan)) add_steady_figure(measurement, "throughput_per_s", batches, Watch::yes);
  }
  if (measurement.seconds > 0) measurement.figures["throughput_per_s"] = timed / measurement.seconds;
}

/// A clock that is ahead lengthens the hand-off to its site and shortens the one from it. So an unbroken chain of
/// hand-offs has the clock error of just one. A hand-off to a site that was not waiting breaks the chain.
void add_clock_error_share(const Tally& tally, Measurement& measurement) {
  std::uint64_t delays = 0;
  for (const PhaseTally& phase : tally.phases) delays += phase.sync_delay.count;
  if (delays == 0) return;
  const std::uint64_t chains = std::min(tally.handoffs - delays + 1, delays);
  measurement.clock_error_shares["sync_delay_us"] = static_cast<double>(chains) / static_cast<double>(delays);
}

void add_times(const MutexPlan& plan, const Tally& tally, Measurement& measurement) {
  measurement.iterations = tally.response.overall().count;
  if (measurement.iterations == 0) return;
  add_throughput(plan, tally, measurement);
  const bool low = plan.load.kind == LoadKind::low;
  const bool open = plan.load.kind == LoadKind::poisson;
  const auto add_mean = [&](const std::string& figure, Mean PhaseTally::* time, Watch watch) {
    const std::vector<Ratio> batches = by_batch([&](Phase phase) {
      const Mean& mean = tally.phases[phase].*time;
      return Ratio{mean.total / 1e3, static_cast<double>(mean.count)};
    });
    add_steady_figure(measurement, figure, batches, watch);
    if (!has_steady_state(plan)) measurement.batch_means.clear();
  };
  add_mean("response_us", &PhaseTally::response, open ? Watch::no : Watch::yes);
  add_mean("sojourn_us", &PhaseTally::sojourn, open ? Watch::queue : Watch::no);
  if (!low) add_mean("sync_delay_us", &PhaseTally::sync_delay, Watch::no);

  Figures& figures = measurement.figures;
  const auto timed = static_cast<double>(measurement.iterations);
  figures["response_p50_us"] = tally.response.percentile(0.5) / 1e3;
  figures["response_p99_us"] = tally.response.percentile(0.99) / 1e3;
  figures["max_wait_us"] = microseconds(tally.longest_wait);
  figures["handoff_share"] = static_cast<double>(tally.handoffs) / timed;
  figures["overtaken_share"] = low ? 0 : static_cast<double>(tally.overtaken) / timed;
  if (!low && !is_one_sided(plan) && tally.sync_hops.count > 0) figures["sync_hops"] = tally.sync_hops.value();
  if (plan.load.kind == LoadKind::high) add_fairness(plan, tally, figures);
  if (plan.load.kind == LoadKind::high && has_steady_state(plan)) add_clock_error_share(tally, measurement);
  if (open) {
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
  const auto recovery = std::span(tally.messages).subspan(Tally::place_of(first_recovery_type(plan), 0));
  const auto recovery_messages = static_cast<double>(std::reduce(recovery.begin(), recovery.end()));
  if (fencing.violation) {
    measurement.status = Status::unsafe;
    measurement.detail = *fencing.violation;
  } else if (ending == Ending::stalled || ending == Ending::starved) {
    measurement.status = Status::stalled;
    measurement.detail = (ending == Ending::starved ? starvation_report(tally) : "") + stall_report(tally);
  } else if (plan.faults.faults.empty() && std::ranges::any_of(tally.sites, &SiteSummary::cut_short)) {
    measurement.status = Status::skipped;
    measurement.detail = "a live site was suspected, which cut the run short; raise --suspect-after";
  } else if (ending == Ending::restless) {
    measurement.status = Status::error;
    measurement.detail = "its messages go on while nobody asks; if they should, register it with `.restless = true`";
  } else {
    if (!is_one_sided(plan) && figures["entries"] > 0) add_message_counts(plan, tally, measurement);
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
