#include <set>

#include "families/deadlock/family.hpp"
#include "report/captions.hpp"

namespace dmebench::deadlock {
namespace {

using namespace report;
using enum Quantity;
using enum Better;

std::vector<Column> columns() {
  return {
      {"deadlocks", "deadlocks", "", number, neither, "", "Cycles or knots that formed in the true wait-for graph."},
      {"missed", "missed", "", number, lower, "", "Deadlocks that were never broken.", kTakesWorst},
      {"phantom", "phantom", "", number, lower, "", "Victims that were never deadlocked."},
      {"stale", "stale", "", number, lower, "", "Victims whose deadlock another abort had already broken."},
      {"needless", "needless", "", number, lower, "", "Aborts that broke no deadlock."},
      {"aborts", "aborts", "", number, lower, "", "Attempts that were aborted."},
      {"commits", "commits", "", number, higher, "", "Transactions that committed."},
      {"control_messages", "control", "messages", number, lower, "Control messages",
       "The method's own messages between sites."},
      {"deadlocks_per_commit", "deadlocks", "/commit", number, neither, "Deadlocks per commit",
       "Deadlocks that were broken, for each commit."},
      {"aborts_per_commit", "aborts", "/commit", number, lower, "Aborts per commit",
       "Attempts that were aborted, for each commit."},
      {"needless_per_commit", "needless", "/commit", number, lower, "",
       "Aborts that broke no deadlock, for each commit."},
      {"phantom_per_commit", "phantom", "/commit", number, lower, "",
       "A detector's victims that were never deadlocked, for each commit."},
      {"control_messages_per_commit", "messages", "/commit", number, lower, "Control messages per commit",
       "The method's own messages between sites, for each commit."},
      {"messages_per_deadlock", "msgs per", "deadlock", number, lower, "Control messages per deadlock",
       "Control messages for each deadlock."},
      {"busiest_site_share", "busiest", "share", share, lower, "",
       "The share of control messages that the busiest site sent or received."},
      {"detection_us", "detection", "", time, lower, "Detection time",
       "From the closing of a deadlock to the abort that breaks it.", kSpansClocks},
      {"throughput_per_s", "throughput", "commits/s", rate, higher, "Throughput", "Commits a second."},
  };
}

/// A graph or a schedule is one case, and has no steady rate.
bool is_one_case(const Contest& contest) { return contest.workload == "graph" || contest.workload == "schedule"; }

std::string_view ranked_by(const Section& /*section*/, const Contest& contest) {
  return is_one_case(contest) ? "control_messages" : "throughput_per_s";
}

ColumnNames tabulated(const Section& section) {
  if (section.under_fault())
    return {"deadlocks", "missed", "phantom?", "aborts?", "commits", "control_messages", "throughput_per_s?"};
  if (is_one_case(section.contests.front())) {
    return {"deadlocks", "missed", "phantom", "stale?", "needless?", "aborts?", "control_messages", "detection_us"};
  }
  if (section.has("aborts_per_commit")) {
    return {"deadlocks_per_commit",        "aborts_per_commit", "needless_per_commit", "phantom_per_commit",
            "control_messages_per_commit", "throughput_per_s",  "detection_us?",       "busiest_site_share?"};
  }
  return {"deadlocks",        "missed",
          "phantom",          "needless",
          "aborts",           "messages_per_deadlock",
          "throughput_per_s", "detection_us?",
          "stale?",           "busiest_site_share?",
          "commits?"};
}

ColumnNames plotted(const Section& section, const std::string& /*workload*/) {
  return {"throughput_per_s",
          section.has("aborts_per_commit") ? "control_messages_per_commit" : "messages_per_deadlock",
          "aborts_per_commit", "detection_us"};
}

/// A median of none must not pass for a detector that never gives one.
void note_rare_phantoms(const Section& section, std::vector<std::string>& notes) {
  for (const Row* row : section.rows()) {
    if (row->value("phantom") != 0) continue;
    const auto runs = std::ranges::count_if(row->values("phantom"), [](double phantoms) { return phantoms > 0; });
    if (runs == 0) continue;
    notes.push_back(fmt::format("{}, N = {}, {}: phantoms in {} of {}, though the median is 0.", row->point.algorithm,
                                row->point.sites, workload_text(section, row->point.workload), runs,
                                row->samples.size()));
  }
}

void annotate(const Section& section, std::vector<std::string>& notes) {
  if (!section.has("phantom_per_commit")) note_rare_phantoms(section, notes);
  std::set<std::pair<SiteId, double>> resources;
  for (const Row* row : section.rows()) {
    if (const auto count = row->value("resources")) resources.emplace(row->point.sites, *count);
  }
  std::string counts;
  for (const auto& [sites, count] : resources)
    counts += fmt::format("{}{:.0f} at N = {}", counts.empty() ? "" : ", ", count, sites);
  if (section.setting("resources") == "auto" && !counts.empty()) notes.push_back("Resources: " + counts + '.');
}

}  // namespace

const report::Schema& schema() {
  static const Schema kSchema{.name = "deadlock",
                              .title = "Deadlock handling",
                              .columns = columns(),
                              .ranked_by = ranked_by,
                              .tabulated = tabulated,
                              .plotted = plotted,
                              .fault_legend =
                                  "Missed: a deadlock was never broken; the full table says how many. Stalled: there "
                                  "was none, yet nothing could commit.",
                              .annotate = annotate};
  return kSchema;
}

}  // namespace dmebench::deadlock
