#include "report/diagrams/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dmebench::diagrams {
namespace {

constexpr double kStepGap = 30;
constexpr double kLaterGap = 14;
constexpr double kCell = 7;

/// How far right an arrow runs at the least. Two that cross in the middle still have room for their labels.
double arrow_run(const TraceEvent& event) {
  const double width = text_width(arrow_label(event));
  return std::min(2 * width, width + 60) + 20;
}

/// Calls `visit` with points all over a label that lies along a line, just above it, for as long as it says true.
void cover(Position centre, Position direction, double width, auto visit) {
  const int reach = static_cast<int>(width / kCell) + 1;
  for (int index = -reach; index <= reach; ++index) {
    const double along = index * kCell / 2;
    for (const double above : {2.0, 7.0, 12.0}) {
      const Position point{centre.x + (along * direction.x) + (above * direction.y),
                           centre.y + (along * direction.y) - (above * direction.x)};
      if (!visit(point)) return;
    }
  }
}

std::int64_t cell_of(Position point) {
  constexpr std::int64_t kMostRows = 1 << 16;
  return (static_cast<std::int64_t>(point.x / kCell) * kMostRows) + static_cast<std::int64_t>(point.y / kCell);
}

bool is_on_a_lane(Position point) {
  constexpr double kClearance = 11;
  const auto nearest = static_cast<SiteId>(std::lround((point.y - lane_y(0)) / kLaneGap));
  return std::abs(point.y - lane_y(nearest)) < kClearance;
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
  Duration latest{};
  for (const Moment& moment : timeline.moments) {
    const TraceEvent& event = *moment.event;
    if (event.kind == EventKind::start) continue;
    if (moment.step == columns.x.size()) {
      // A leave comes clear of all before it, so that two sites that were inside together are seen to be.
      const bool later = std::exchange(latest, moment.time) < moment.time;
      const double clearance = event.kind == EventKind::leave ? kStepGap : (later ? kLaterGap : 0);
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
    const double in_flight = event.kind == EventKind::send && !moment.partner ? arrow_run(event) : 0;
    columns.end = std::max({columns.end, free_from[event.site], columns.x.back() + in_flight});
  }
  columns.end = std::max(columns.end, kLaneStart) + kStepGap;
  return columns;
}

Position LabelPlacer::place(Position from, Position to, double width) {
  constexpr int kTries = 24;
  constexpr double kDrop = 16;
  const double length = std::max(1.0, std::hypot(to.x - from.x, to.y - from.y));
  const Position direction{(to.x - from.x) / length, (to.y - from.y) / length};
  const double slack = std::max(0.0, 1 - ((width + 16) / length));
  Position best;
  int least = std::numeric_limits<int>::max();
  // Arrows cross in the middle, so the search starts before it. It goes along one side, and then the other.
  for (int attempt = 0; attempt < 2 * kTries && least > 0; ++attempt) {
    const double share = static_cast<double>((attempt + (kTries / 6)) % kTries) / (kTries - 1);
    Position centre = between(from, to, 0.5 + (slack * (share - 0.5)));
    if (attempt >= kTries) centre = {centre.x - (kDrop * direction.y), centre.y + (kDrop * direction.x)};
    int cost = 0;
    cover(centre, direction, width, [&](Position point) {
      if (taken_cells_.contains(cell_of(point))) cost += 3;
      if (is_on_a_lane(point)) ++cost;
      return cost < least;
    });
    if (cost < least) std::tie(least, best) = std::pair{cost, centre};
  }
  take(best, direction, width);
  return best;
}

void LabelPlacer::take(Position centre, Position direction, double width) {
  cover(centre, direction, width, [&](Position point) {
    taken_cells_.insert(cell_of(point));
    return true;
  });
}

}  // namespace dmebench::diagrams
