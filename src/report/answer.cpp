#include "report/answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/captions.hpp"
#include "report/ranking.hpp"
#include "report/section_grid.hpp"

namespace dmebench::report {
namespace {

using Contests = std::vector<const Contest*>;

/// A stretch of contests in all of which these algorithms were best or tied for best.
struct Reign {
  std::set<std::string> holders;
  const Contest* first;
  const Contest* last;
};

/// The winner only changes where none of those that led so far is still tied for best.
std::vector<Reign> reigns(const Contests& contests) {
  std::vector<Reign> all;
  bool unbroken = false;
  for (const Contest* contest : contests) {
    std::set<std::string> leaders;
    std::set<std::string> staying;
    for (const Row& row : contest->rows) {
      if (row.standing == Standing::behind) continue;
      leaders.insert(row.point.algorithm);
      if (unbroken && all.back().holders.contains(row.point.algorithm)) staying.insert(row.point.algorithm);
    }
    unbroken = !leaders.empty();
    if (!staying.empty()) all.back() = {staying, all.back().first, contest};
    else if (unbroken) all.push_back({leaders, contest, contest});
  }
  return all;
}

std::string holders_text(const Reign& reign, const Contests& contests) {
  std::vector<std::string> names;
  const auto reigned = std::span(std::ranges::find(contests, reign.first), std::ranges::find(contests, reign.last) + 1);
  bool tied = false;
  for (const std::string& holder : reign.holders) {
    bool reenters = false;
    for (const Contest* contest : reigned) {
      const Row& row = *std::ranges::find(contest->rows, holder, [](const Row& each) { return each.point.algorithm; });
      reenters = reenters || row.reenters;
      tied = tied || row.standing == Standing::tied;
    }
    names.push_back(holder + (reenters ? " †" : ""));
  }
  return fmt::format("{}{}", fmt::join(names, ", "), !tied ? "" : names.size() > 1 ? " (tied)" : " (best or tied)");
}

template <class PlaceOf>
std::string reigns_text(const Contests& contests, PlaceOf place_of) {
  std::vector<std::string> parts;
  for (const Reign& reign : reigns(contests)) {
    const std::string where = reign.first == reign.last
                                  ? "at " + place_of(*reign.first)
                                  : fmt::format("from {} to {}", place_of(*reign.first), place_of(*reign.last));
    parts.push_back(holders_text(reign, contests) + ' ' + where);
  }
  const bool confirmed = std::ranges::all_of(contests, &Contest::confirmed);
  return fmt::format("{}{}.", fmt::join(parts, "; then "), confirmed ? "" : " (unconfirmed)");
}

std::map<std::string, Contests> by_workload(const Section& section) {
  std::map<std::string, Contests> contests;
  for (const Contest& contest : section.contests) contests[contest.workload].push_back(&contest);
  return contests;
}

}  // namespace

Grid winners_grid(const Section& section) {
  Grid grid{.key_labels = {section.schema->workload_label},
            .headings = {{"N"}, {.label = "best", .numeric = false}, {.label = "by", .numeric = false}, {"its figure"}},
            .notes = ranking_notes(section)};
  std::map<std::string, Contests> contests = by_workload(section);
  for (const std::string& workload : section.workloads()) {
    Block& block = grid.blocks.emplace_back(Block{.keys = {workload}});
    for (const Contest* contest : contests[workload]) {
      const Row& leader = contest->rows.front();
      const bool alone = contest->rows.size() == 1;
      Cell figure = figure_with_unit(leader, section.schema->column(contest->measure.figure));
      if (alone ? leader.status != Status::ok : leader.standing == Standing::behind) figure = {"-"};
      block.rows.push_back(
          {{std::to_string(contest->sites)},
           {.text = alone ? "only " + marked_name(leader) + " ran" : winners(*contest, contest->rows.size()),
            .strong = !alone},
           {contest->measure.words},
           figure});
    }
  }
  return grid;
}

std::vector<std::string> winner_changes(const Section& section) {
  std::vector<std::string> sentences;
  std::map<std::string, Contests> along_sites = by_workload(section);
  for (const std::string& workload : section.workloads()) {
    const Contests& contests = along_sites[workload];
    if (contests.size() < 2 || reigns(contests).empty()) continue;
    sentences.push_back(
        fmt::format("With {}, by {}: {}", workload_text(section, workload), contests[0]->measure.words,
                    reigns_text(contests, [](const Contest& at) { return fmt::format("N = {}", at.sites); })));
  }
  // Other workloads may have measures of their own, so only set rates form a scale.
  std::map<SiteId, Contests> along_rates;
  for (const Contest& contest : section.contests) {
    if (contest.workload.ends_with("/s") && !section.under_fault()) along_rates[contest.sites].push_back(&contest);
  }
  for (const auto& [sites, contests] : along_rates) {
    if (reigns(contests).size() < 2) continue;
    sentences.push_back(fmt::format("With N = {}, by {}: {}", sites, contests[0]->measure.words,
                                    reigns_text(contests, [](const Contest& at) { return at.workload; })));
  }
  return sentences;
}

}  // namespace dmebench::report
