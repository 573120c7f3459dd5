#include "report/ranking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.hpp"
#include "report/schema.hpp"

namespace dmebench::report {
namespace {

/// Closer figures are a tie however steady they are: tables show three digits.
constexpr double kLeastLead = 0.005;

Measure measure_for(const Section& section, const Contest& contest) {
  const Column& column = section.schema->column(section.schema->ranked_by(section, contest));
  return {std::string(column.name), lower_case(column.words), column.better == Better::higher};
}

bool is_rival(const Row& row, const Measure& measure) {
  return row.status == Status::ok && !row.flawed() && !row.saturated() && row.find(measure.figure) != nullptr;
}

bool may_win(const Row& row, const Measure& measure) { return is_rival(row, measure) && !row.drifts(); }

/// Whether a row that only has a bound might turn out better than the leader.
bool may_overtake(const Row& leader, const Row& rival, const Measure& measure) {
  const int better = measure.higher_is_better ? 1 : -1;
  const Estimate& bound = *rival.find(measure.figure);
  return bound.trend == better || better * (bound.value - *leader.value(measure.figure)) > 0;
}

bool ties(const Row& leader, const Row& rival, const std::string& figure) {
  const Estimate& first = *leader.find(figure);
  const Estimate& second = *rival.find(figure);
  if (std::abs(first.value - second.value) <= kLeastLead * first.value || rival.lost_in_clock_error(figure))
    return true;
  return first.interval && second.interval && first.interval->low <= second.interval->high &&
         second.interval->low <= first.interval->high;
}

std::string name_with_doubt(const Row& row) { return row.point.algorithm + (row.reenters ? " †" : ""); }

}  // namespace

void rank(const Section& section, Contest& contest) {
  const Measure& measure = contest.measure = measure_for(section, contest);
  std::ranges::sort(contest.rows, {}, [&](const Row& row) {
    const double figure = row.value(measure.figure).value_or(0);
    return std::tuple(!may_win(row, measure), row.status, measure.higher_is_better ? -figure : figure,
                      row.value("messages_per_cs"), std::string_view(row.point.algorithm));
  });
  Row& leader = contest.rows.front();
  if (contest.rows.size() == 1 || !may_win(leader, measure)) return;
  leader.standing = Standing::best;
  for (Row& row : contest.rows) {
    if (!is_rival(row, measure)) continue;
    if (section.engine != "sim" && row.samples.size() < kLeastForInterval) contest.confirmed = false;
    if (&row == &leader || !(ties(leader, row, measure.figure) || may_overtake(leader, row, measure))) continue;
    leader.standing = Standing::tied;
    if (may_win(row, measure)) row.standing = Standing::tied;
  }
}

std::string marked_name(const Row& row) { return row.point.algorithm + (row.flawed() ? " (flawed)" : ""); }

std::string winners(const Contest& contest, std::size_t most_named) {
  if (contest.rows.size() == 1) return "";
  std::vector<std::string> names;
  bool all_reenter = true;
  for (const Row& row : contest.rows) {
    if (row.standing == Standing::behind) continue;
    names.push_back(name_with_doubt(row));
    all_reenter = all_reenter && row.reenters;
  }
  if (names.empty()) return "none";

  std::string text = names.front();
  if (names.size() == 1 && contest.rows.front().standing == Standing::tied) text += ", or a row that still drifts";
  if (names.size() > 1) {
    const std::size_t named = std::min(names.size(), most_named) - 1;
    const std::string last = named + 1 == names.size() ? names.back() : fmt::format("{} more", names.size() - named);
    text = fmt::format("a tie of {} and {}", fmt::join(std::span(names).first(named), ", "), last);
  }
  const auto handing_over = std::ranges::find_if(
      contest.rows, [&](const Row& row) { return may_win(row, contest.measure) && !row.reenters; });
  if (all_reenter && handing_over != contest.rows.end()) text += "; next without †, " + handing_over->point.algorithm;
  return contest.confirmed ? text : text + " (unconfirmed)";
}

}  // namespace dmebench::report
