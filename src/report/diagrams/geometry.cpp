#include "report/diagrams/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dmebench {
namespace {

constexpr double kStepGap = 26;
constexpr double kArrowRun = 54;
constexpr double kCell = 7;

/// How far right an arrow must run to be longer than its label.
double arrow_run(const TraceEvent& event) {
  const double length = text_width(arrow_label(event)) + 56;
  const double rise = lane_y(event.site) - lane_y(event.peer);
  return std::sqrt(std::max(kArrowRun * kArrowRun, (length * length) - (rise * rise)));
}

/// Calls `visit` with points all over a label that lies along a line, just above it.
void cover(Position centre, Position direction, double width, auto visit) {
  const int reach = static_cast<int>(width / kCell) + 1;
  for (int index = -reach; index <= reach; ++index) {
    const double along = index * kCell / 2;
    for (const double above : {2.0, 7.0, 12.0}) {
      visit(Position{centre.x + (along * direction.x) + (above * direction.y),
                     centre.y + (along * direction.y) - (above * direction.x)});
    }
  }
}

std::pair<int, int> cell_of(Position point) {
  return {static_cast<int>(point.x / kCell), static_cast<int>(point.y / kCell)};
}

}  // namespace

std::string arrow_label(const TraceEvent& event) {
  constexpr std::size_t kLongest = 30;
  std::string values;
  for (const Field& field : event.contents) values += (values.empty() ? "" : ", ") + field.value;
  return values.empty() || event.label.size() + values.size() > kLongest ? event.label
                                                                         : event.label + '(' + values + ')';
}

Columns lay_out_columns(const Timeline& timeline, SiteId sites) {
  Columns columns{.x = {kLaneStart}};
  std::vector<double> free_from(sites, kLaneStart + kStepGap);
  for (const Moment& moment : timeline.moments) {
    const TraceEvent& event = *moment.event;
    if (event.kind == EventKind::start) continue;
    if (moment.step == columns.x.size()) {
      // A leave comes clear of all before it, so that two sites that were inside together are seen to be.
      const double clearance = event.kind == EventKind::leave ? kStepGap : 0;
      double x = std::max(columns.x.back() + clearance, free_from[event.site]);
      if (moment.partner && event.kind != EventKind::send) {
        x = std::max(x, columns.x[timeline.moments[*moment.partner].step] + arrow_run(event));
      }
      columns.x.push_back(x);
    }
    const bool message =
        event.kind == EventKind::send || event.kind == EventKind::receive || event.kind == EventKind::lose;
    const double room = std::max(event.kind == EventKind::enter ? 2 * kStepGap : kStepGap,  //
                                 message ? 0 : text_width(event.label) + 14);
    free_from[event.site] = std::max(free_from[event.site], columns.x.back() + room);
    const double in_flight = event.kind == EventKind::send && !moment.partner ? 1.5 * arrow_run(event) : 0;
    columns.end = std::max({columns.end, free_from[event.site], columns.x.back() + in_flight});
  }
  columns.end = std::max(columns.end, kLaneStart) + kStepGap;
  return columns;
}

Position LabelPlacer::place(Position from, Position to, double width) {
  constexpr int kTries = 24;
  constexpr double kLaneClearance = 11;
  const double length = std::max(1.0, std::hypot(to.x - from.x, to.y - from.y));
  const Position direction{(to.x - from.x) / length, (to.y - from.y) / length};
  const double slack = std::max(0.0, 1 - ((width + 16) / length));
  Position best;
  int least = std::numeric_limits<int>::max();
  for (int attempt = 0; attempt <= kTries && least > 0; ++attempt) {
    const int outward = attempt % 2 == 0 ? attempt / 2 : -(attempt + 1) / 2;  // from the middle, each way in turn
    const Position centre = between(from, to, 0.5 + (slack * outward / kTries));
    int cost = 0;
    cover(centre, direction, width, [&](Position point) {
      if (taken_cells_.contains(cell_of(point))) cost += 3;
      if (std::abs(std::remainder(point.y - lane_y(0), kLaneGap)) < kLaneClearance) ++cost;
    });
    if (cost < least) std::tie(least, best) = std::pair{cost, centre};
  }
  cover(best, direction, width, [&](Position point) { taken_cells_.insert(cell_of(point)); });
  return best;
}

}  // namespace dmebench
