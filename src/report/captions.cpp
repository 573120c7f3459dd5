#include "report/captions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "report/conditions.hpp"
#include "report/grid.hpp"
#include "report/ranking.hpp"
#include "report/schema.hpp"

namespace dmebench::report {
namespace {

using Rows = std::vector<const Row*>;
using Notes = std::vector<std::string>;

/// "3" or "3 to 9", over the items that have a number. Empty if none has.
template <class Items, class NumberOf>
std::string range_text(const Items& items, NumberOf number_of) {
  std::vector<double> numbers;
  for (const auto* item : items) {
    if (const std::optional<double> number = number_of(*item)) numbers.push_back(*number);
  }
  if (numbers.empty()) return "";
  const std::string least = rounded(std::ranges::min(numbers));
  const std::string greatest = rounded(std::ranges::max(numbers));
  return least == greatest ? least : least + " to " + greatest;
}

std::string figure_range(const Rows& rows, std::string_view figure) {
  return range_text(rows, [&](const Row& row) { return row.value(figure); });
}

template <class Items, class CountOf>
std::string counted(const Items& items, std::string_view noun, CountOf count_of) {
  const std::string range = range_text(items, [&](const auto& item) { return static_cast<double>(count_of(item)); });
  return fmt::format("{} {}{}", range, noun, range == "1" ? "" : "s");
}

void note_method(const Section& section, const Rows& rows, Notes& notes) {
  const std::string repetitions = counted(rows, "repetition", [](const Row& row) { return row.repetitions; });
  if (std::ranges::any_of(rows, [](const Row* row) { return !row->samples.front()->batch_means.empty(); })) {
    notes.push_back(fmt::format("Steady state, over {}; ± covers the 95% interval.", repetitions));
  } else if (std::ranges::any_of(rows, [](const Row* row) { return row->samples.size() >= kLeastForInterval; })) {
    notes.push_back(fmt::format("Medians of {}; ± covers the 95% interval.", repetitions));
  } else {
    notes.push_back(fmt::format("From {}; a 95% interval takes {}.", repetitions, kLeastForInterval));
  }
  const std::string bare = figure_range(rows, "message_us");
  const std::string added = figure_range(rows, "added_delay_us");
  if (bare.empty()) return;
  if (section.engine == "sim") notes.back() += fmt::format(" Virtual time, with T = {} µs.", bare);
  else if (added.empty() || added == "0") notes.back() += fmt::format(" One bare message (T) took {} µs.", bare);
  else notes.back() += fmt::format(" T is {} µs of added delay, plus {} µs for a bare message.", added, bare);
}

void note_machine(const Rows& rows, Notes& notes) {
  std::set<SiteId> crowded;
  double clock_error = 0;
  for (const Row* row : rows) {
    if (row->value("oversubscribed") > 0) crowded.insert(row->point.sites);
    clock_error = std::max(clock_error, row->value("clock_error_us").value_or(0));
  }
  if (!crowded.empty()) {
    notes.push_back(
        fmt::format("Oversubscribed: ranks outnumber cores at N = {}, so those times include waits for a core.",
                    format_site_list({crowded.begin(), crowded.end()})));
  }
  if (clock_error > 0) {
    notes.push_back(fmt::format("Clocks agree within {} µs. A delay below its own bound is shown as < that bound.",
                                rounded(clock_error)));
  }
}

void note_lateness(Rows rows, Notes& notes) {
  std::erase_if(rows, [](const Row* row) { return !row->ran_late(); });
  if (rows.empty()) return;
  std::set<SiteId> sites;
  for (const Row* row : rows) sites.insert(row->point.sites);
  notes.push_back(
      fmt::format("Late: in {} at N = {}, busy cores held messages {} µs past their added delay, so those times are "
                  "too long. Stop other programs, or add a longer delay.",
                  rows.size() == 1 ? "1 row" : fmt::format("{} rows", rows.size()),
                  format_site_list({sites.begin(), sites.end()}), figure_range(rows, "lateness_us")));
}

void note_failures(const Section& section, const Rows& rows, Notes& notes) {
  std::set<std::string> explained;
  for (const Row* row : rows) {
    if (row->flawed() && explained.insert(row->point.algorithm).second) {
      notes.push_back(fmt::format("{} is flawed, and never wins: {}", row->point.algorithm, row->text("flaw")));
    }
  }
  for (const Row* row : rows) {
    if (row->status == Status::ok) continue;
    notes.push_back(
        fmt::format("{}, N = {}, {}: {}{}{}{}", marked_name(*row), row->point.sites,
                    workload_text(section, row->point.workload), to_string(row->status),
                    row->repetitions > 1 ? fmt::format(" in {} of {}", row->failures, row->repetitions) : "",
                    row->detail.empty() ? "" : ": ", row->detail));
  }
}

}  // namespace

std::string settings_text(const Settings& settings) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : settings) {
    if (!value.empty()) parts.push_back(fmt::format("{} {}", name, value));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string machine_text(const Section& section) {
  const Provenance& first = *section.launches.front();
  if (section.engine == "sim") return "commit " + first.commit;
  return fmt::format("{} on {} with {} ({}{}){}, commit {}",
                     counted(section.launches, "rank", [](const Provenance& launch) { return launch.hosts.size(); }),
                     counted(section.launches, "host", count_hosts),
                     counted(section.launches, "core", [](const Provenance& launch) { return launch.cores; }),
                     first.processor, first.cpu_quota > 0 ? fmt::format(", quota {}", rounded(first.cpu_quota)) : "",
                     first.transport.empty() ? "" : ", by " + first.transport, first.commit);
}

std::string section_title(const Section& section) {
  return fmt::format("{} {}, {}.\nOptions: {}.", section.schema->title,
                     section.engine == "sim" ? "in the simulator" : "on MPI", machine_text(section),
                     settings_text(section.settings));
}

std::string workload_text(const Section& section, const std::string& workload) {
  return std::string(trim(workload + ' ' + section.schema->workload_noun));
}

std::string contest_caption(const Section& section, const Contest& contest) {
  const std::string best = winners(contest, 3);
  return fmt::format("N = {}, {}{}", contest.sites, workload_text(section, contest.workload),
                     best.empty() ? "" : fmt::format(". Best by {}: {}", contest.measure.words, best));
}

std::vector<std::string> ranking_notes(const Section& section) {
  const Rows rows = section.rows();
  Notes notes;
  if (!std::ranges::all_of(section.contests, &Contest::confirmed)) {
    notes.push_back(fmt::format("Unconfirmed: with under {} repetitions the order may be noise.", kLeastForInterval));
  }
  if (section.engine == "sim" && std::ranges::any_of(rows, [](const Row* row) {
        return row->standing != Standing::behind && row->samples.size() < kLeastForInterval &&
               row->samples.front()->batch_means.empty();
      })) {
    notes.emplace_back("The order is exact for this seed, and a close one may differ with another.");
  }
  if (std::ranges::any_of(rows, &Row::reenters)) {
    notes.emplace_back("† gets throughput by re-entering at one site: under 80% of its entries are hand-offs.");
  }
  return notes;
}

std::vector<std::string> section_notes(const Section& section) {
  Notes notes;
  std::set<std::string> measures;
  for (const Contest& contest : section.contests) {
    if (contest.rows.front().standing == Standing::behind) continue;
    const bool by_load = !section.schema->workload_noun.empty() && !section.under_fault();
    const std::string load = contest.workload.ends_with("/s") ? "a set rate" : workload_text(section, contest.workload);
    measures.insert(contest.measure.words + (by_load ? " at " + load : ""));
  }
  if (!measures.empty()) {
    notes.push_back(fmt::format("* is best and = ties for best, by {}.", fmt::join(measures, " and by ")));
  }
  std::ranges::move(ranking_notes(section), std::back_inserter(notes));
  const Rows rows = section.rows();
  if (std::ranges::any_of(rows, &Row::saturated)) {
    notes.emplace_back("‡ is saturated: it cannot keep up with this rate, so its waits grow with the run's length.");
  }
  if (std::ranges::any_of(rows, [](const Row* row) { return row->unsettled() && !row->saturated(); })) {
    notes.push_back(
        fmt::format("~ is unsettled: its interval is wider than {}, or it still drifts. One that drifts shows a bound "
                    "and never wins. A longer run may settle it: raise --effort, or a length that you fixed.",
                    section.setting("precision")));
  }
  note_method(section, rows, notes);
  note_machine(rows, notes);
  note_lateness(rows, notes);
  note_disturbance(rows, notes);
  note_failures(section, rows, notes);
  if (section.schema->annotate != nullptr) section.schema->annotate(section, notes);
  return notes;
}

}  // namespace dmebench::report
