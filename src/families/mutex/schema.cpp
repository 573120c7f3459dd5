#include "families/mutex/family.hpp"
#include "report/matrices.hpp"
#include "report/section_grid.hpp"

namespace dmebench::mutex {
namespace {

using namespace report;
using enum Quantity;
using enum Better;

std::vector<Column> columns() {
  return {
      {"entries", "entries", "", number, neither, "", "Entries to the critical section in one repetition."},
      {"messages_per_cs", "messages", "per CS", number, lower, "Messages per critical section",
       "Messages between sites for each entry.", kEstimated},
      {"bytes_per_cs", "bytes", "per CS", number, lower, "", "The payload of those messages."},
      {"expected_messages_per_cs", "theory", "per CS", number, lower, "", "The messages that theory predicts."},
      {"busiest_site_messages_per_cs", "busiest site", "per CS", number, lower, "",
       "The most messages that one site handled for each entry."},
      {"sync_delay_us", "sync delay", "", time, lower, "Synchronization delay",
       "From one site's exit to the entry of another that was waiting.", kSpansClocks},
      {"sync_hops", "sync delay", "hops", number, lower, "",
       "The messages on the shortest path from an exit to the next entry."},
      {"response_us", "response", "", time, lower, "Response time",
       "From a request to the end of its critical section."},
      {"response_p50_us", "response p50", "", time, lower, "", "The median response time."},
      {"response_p99_us", "response p99", "", time, lower, "", "The 99th percentile of response time."},
      {"sojourn_us", "in system", "", time, lower, "Time in the system",
       "Response time, and the wait behind the site's earlier requests."},
      {"throughput_per_s", "throughput", "CS/s", rate, higher, "Throughput", "Entries a second."},
      {"handoff_throughput_per_s", "1/(sd+E)", "CS/s", number, higher, "",
       "The throughput that the sync delay (sd) and the time inside (E) allow."},
      {"handoff_share", "hand-offs", "share", share, higher, "", "Entries by another site than the one before."},
      {"fairness", "fairness", "Jain", share, higher, "Fairness (Jain's index)",
       "1 if all requesters enter equally often."},
      {"overtaken_share", "overtaken", "share", share, lower, "", "Requests that were served after a later one."},
      {"max_wait_us", "longest wait", "", time, lower, "", "The longest time from a request to its entry."},
      {"outage_us", "outage", "", time, lower, "Outage",
       "The time in which a live site waited and nobody could enter, because of the fault.",
       kSpansClocks | kOnlyUnderFault | kHarm},
      {"time_to_suspect_us", "to suspect", "", time, lower, "",
       "The part of the outage before any site noticed the fault.", kSpansClocks | kOnlyUnderFault},
      {"time_to_repair_us", "to repair", "", time, lower, "", "The rest of the outage.",
       kSpansClocks | kOnlyUnderFault},
      {"recovery_us", "recovery", "", time, lower, "Recovery time", "The longest gap between entries after the fault.",
       kSpansClocks | kOnlyUnderFault},
      {"recovery_messages", "recovery", "messages", number, lower, "", "Messages that rebuilt the lock.",
       kOnlyUnderFault},
      {"heartbeat_messages", "heartbeat", "messages", number, lower, "", "Messages of the failure detector.",
       kOnlyUnderFault},
      {"fenced", "fenced", "entries", number, lower, "",
       "Overlapping entries that a fencing number would have refused.", kOnlyUnderFault},
      {"throughput_before_per_s", "before", "CS/s", rate, higher, "", "Throughput before the fault.", kOnlyUnderFault},
      {"throughput_after_per_s", "after", "CS/s", rate, higher, "", "Throughput once the fault is over.",
       kOnlyUnderFault},
  };
}

/// Results from before --precision have no outage.
std::string_view harm(const Section& section) {
  return section.setting("precision").empty() ? "recovery_us" : "outage_us";
}

std::string_view ranked_by(const Section& section, const Contest& contest) {
  if (section.under_fault()) return harm(section);
  if (contest.workload == "high") return "throughput_per_s";
  return contest.workload == "low" ? "response_us" : "sojourn_us";
}

ColumnNames tabulated(const Section& section) {
  if (section.under_fault()) {
    return {harm(section),
            "time_to_suspect_us",
            "time_to_repair_us",
            "fenced",
            "throughput_before_per_s",
            "throughput_after_per_s",
            "recovery_messages?",
            "heartbeat_messages?",
            "messages_per_cs?"};
  }
  ColumnNames names{"messages_per_cs", "expected_messages_per_cs", "sync_delay_us", "response_us"};
  if (section.has("offered_per_s")) names.emplace_back("sojourn_us");
  names.emplace_back("throughput_per_s");
  if (section.has("handoff_throughput_per_s")) names.emplace_back("handoff_throughput_per_s?");
  if (section.has("fairness")) names.emplace_back("fairness");
  return names;
}

ColumnNames plotted(const Section& section, const std::string& load) {
  if (section.under_fault()) return {harm(section)};
  if (load == "low") return {"response_us", "messages_per_cs"};
  if (load == "high") return {"throughput_per_s", "sync_delay_us", "response_us", "messages_per_cs", "fairness"};
  return {"sojourn_us", "messages_per_cs"};
}

void derive(Row& row) {
  constexpr double kLeastHandoffShare = 0.8;
  if (row.point.workload != "high") return;
  row.reenters = row.value("requesters").value_or(row.point.sites) > 1 &&
                 row.value("handoff_share").value_or(1) < kLeastHandoffShare;
  const auto delay = row.value("sync_delay_us");
  const auto hold = row.value("hold_us");
  if (delay && hold && *delay + *hold > 0 && !row.lost_in_clock_error("sync_delay_us")) {
    row.figures["handoff_throughput_per_s"] = {1e6 / (*delay + *hold)};
  }
}

Cell theory_cell(const Row& row) {
  if (row.status != Status::ok) return {.text = to_string(row.status), .strong = true};
  const auto measured = row.value("messages_per_cs");
  const auto expected = row.value("expected_messages_per_cs");
  return {measured ? rounded(*measured) : "-", '(' + (expected ? rounded(*expected) : "-") + ')'};
}

std::vector<Grid> theory(const Section& section) {
  if (section.under_fault()) return {};
  Grid messages = matrix_against_sites(section, theory_cell);
  messages.notes = {"Measured messages per critical section, and in brackets the prediction, where theory has one."};
  Grid delays = figure_grid(
      section, {"sync_hops", "sync_delay_us", "response_us", "throughput_per_s", "handoff_throughput_per_s"}, true);
  delays.title = "Delays in message times, and throughput";
  delays.notes = {
      "T is the measured time of one message, so sync delay in T should be near the hops. A lock that changes hands "
      "at every entry has a throughput of 1/(sd+E) at high load."};
  return {messages, delays};
}

}  // namespace

const report::Schema& schema() {
  static const Schema kSchema{
      .name = "mutex",
      .title = "Mutual exclusion",
      .workload_label = "load",
      .workload_noun = "load",
      .columns = columns(),
      .ranked_by = ranked_by,
      .tabulated = tabulated,
      .plotted = plotted,
      .fault_legend =
          "Stalled: entries never resumed. "
          "Fenced: entries overlapped, and their fencing numbers would have refused the stale one.",
      .derive = derive,

      .theory = theory};
  return kSchema;
}

}  // namespace dmebench::mutex
