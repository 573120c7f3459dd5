#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "families/mutex/metrics.hpp"

namespace dmebench::mutex {
namespace {

/// A gap inside one bin goes unseen, so the result is exact when it is wider than a bin.
std::optional<Duration> longest_gap_after(const EntryBins& timeline, Duration strike) {
  std::optional<Duration> longest;
  Duration previous{};
  for (const EntryBins::Bin& bin : timeline.bins) {
    if (bin.entries == 0) continue;
    if (bin.first > strike) longest = std::max(longest.value_or(Duration::zero()), bin.first - previous);
    previous = bin.last;
  }
  return longest;
}

/// From the first entry to the last, among the bins that lie wholly between the two times.
std::optional<double> rate_between(const EntryBins& timeline, Duration from, Duration until) {
  EntryBins::Bin all;
  for (const EntryBins::Bin& bin : timeline.bins) {
    if (bin.entries > 0 && bin.first >= from && bin.last <= until) all.merge(bin);
  }
  if (all.entries < 2 || all.first == all.last) return std::nullopt;
  return static_cast<double>(all.entries - 1) / seconds(all.last - all.first);
}

/// The bin width in microseconds, then the entries of each whole bin.
std::string timeline_text(EntryBins timeline, Duration end) {
  constexpr Duration::rep kMostBins = 128;
  while (end / timeline.width > kMostBins) timeline.widen();
  timeline.bins.resize(end / timeline.width);
  std::string text = fmt::format("{}", microseconds(timeline.width));
  for (const EntryBins::Bin& bin : timeline.bins) text += fmt::format(" {}", bin.entries);
  return text;
}

/// The times in which a live site waited and nobody could enter because of a fault: while the holder was paused, and
/// from the last exit of one generation to the first entry of the next.
std::vector<Span> outages_of(const Tally& tally, Duration first_strike) {
  const std::vector<Tenure>& tenures = tally.entry_log.tenures;
  std::map<std::uint32_t, Span> changes;
  for (const Tenure& tenure : tenures) {
    Span& change = changes.try_emplace(tenure.generation, Span{kNever, kNever}).first->second;
    change = {std::min(change.from, tenure.held_up_since), std::min(change.to, tenure.first_entry)};
  }
  std::vector<Span> outages;
  for (auto [generation, change] : changes) {
    change.from = std::max(change.from, first_strike);
    for (const Tenure& tenure : tenures) {
      if (tenure.generation >= generation) continue;
      for (const Duration exit : tenure.exits)
        change.from = std::max(change.from, exit <= change.to ? exit : change.from);
    }
    outages.push_back(change);
  }
  for (Span pause : tally.faults.pauses) {
    for (const auto& [generation, change] : changes) {
      if (change.to > pause.from) pause.to = std::min(pause.to, change.to);
    }
    for (const Span wait : tally.entry_log.long_waits)
      outages.push_back({std::max(wait.from, pause.from), std::min(wait.to, pause.to)});
  }
  return outages;
}

/// How much of the time before `end` lies in any of the spans.
Duration covered(std::vector<Span> spans, Duration end) {
  std::ranges::sort(spans, {}, &Span::from);
  Duration total{};
  Duration reached{};
  for (const Span span : spans) {
    const Span fresh{std::max(span.from, reached), std::min(span.to, end)};
    if (fresh.to <= fresh.from) continue;
    total += fresh.length();
    reached = fresh.to;
  }
  return total;
}

void add_outage(const Tally& tally, Duration first_strike, std::map<std::string, double>& figures) {
  const std::vector<Span> outages = outages_of(tally, first_strike);
  const Duration outage = covered(outages, kNever);
  figures["outage_us"] = microseconds(outage);
  if (outage == Duration::zero() || tally.faults.first_detection == kNever) return;
  const Duration undetected = covered(outages, tally.faults.first_detection);
  figures["time_to_suspect_us"] = microseconds(undetected);
  figures["time_to_repair_us"] = microseconds(outage - undetected);
}

std::optional<double> rate_after(const MutexPlan& plan, const EntryLog& log, Duration last_strike) {
  const faults::FaultPlan& times = plan.faults;
  if (plan.load.kind != LoadKind::poisson)
    return rate_between(log.timeline, std::max(times.steady_from, last_strike), times.end);
  // By their arrival, since entries would take in what is left of the backlog.
  return static_cast<double>(log.late_arrivals) /
         seconds(std::max(times.end, log.late_arrivals_served_at) - times.steady_from);
}

}  // namespace

Fencing check_fencing(const Tally& tally) {
  std::map<std::uint32_t, Tenure, std::greater<>> generations;
  for (const Tenure& tenure : tally.entry_log.tenures) {
    Tenure& all = generations.try_emplace(tenure.generation, Tenure{.first_entry = kNever}).first->second;
    all.entries += tenure.entries;
    all.highest_number = std::max(all.highest_number, tenure.highest_number);
    all.first_entry = std::min(all.first_entry, tenure.first_entry);
  }

  Fencing fencing;
  std::map<std::uint32_t, Duration> superseded_at;
  Duration later_entry = kNever;
  for (const auto& [generation, all] : generations) {
    superseded_at[generation] = std::exchange(later_entry, std::min(later_entry, all.first_entry));
    if (all.entries > all.highest_number) {
      fencing.violation = fmt::format("{} entries of generation {} repeated a fencing number",
                                      all.entries - all.highest_number, generation);
    }
  }
  for (const Tenure& tenure : tally.entry_log.tenures) {
    const auto late =
        std::ranges::count_if(tenure.exits, [&](Duration exit) { return exit > superseded_at[tenure.generation]; });
    fencing.fenced += late;
    if (late > 0 && !tally.faults.suspected.contains(tenure.site)) {
      fencing.violation =
          fmt::format("a new generation began while site {}, which nobody suspected, was in generation {}", tenure.site,
                      tenure.generation);
    }
  }
  return fencing;
}

void add_recovery_figures(const MutexPlan& plan, const Tally& tally, Measurement& measurement) {
  std::map<std::string, double>& figures = measurement.figures;
  figures["heartbeat_messages"] = static_cast<double>(tally.faults.heartbeats);
  if (measurement.status == Status::ok && tally.faults.strikes.size() < plan.faults.faults.size()) {
    measurement.status = Status::skipped;
    measurement.detail = "a fault never struck: its site did not enter or pass the token in time";
  }
  if (tally.faults.strikes.empty()) return;

  const auto [first_strike, last_strike] = std::ranges::minmax(tally.faults.strikes);
  figures["fault_at_us"] = microseconds(first_strike);
  measurement.texts["timeline"] = timeline_text(tally.entry_log.timeline, plan.faults.end);
  const std::optional<Duration> gap = longest_gap_after(tally.entry_log.timeline, first_strike);
  if (gap && measurement.status == Status::ok) figures["recovery_us"] = microseconds(*gap);
  if (measurement.status == Status::ok) add_outage(tally, first_strike, figures);

  if (plan.load.kind == LoadKind::low) return;  // the harness's hand-overs would count as the lock's time
  if (const auto before = rate_between(tally.entry_log.timeline, plan.faults.warm_until, first_strike)) {
    figures["throughput_before_per_s"] = *before;
  }
  const auto after = rate_after(plan, tally.entry_log, last_strike);
  if (measurement.status == Status::stalled) figures["throughput_after_per_s"] = 0;
  else if (after) figures["throughput_after_per_s"] = *after;
}

}  // namespace dmebench::mutex
