// Where things go in a space-time diagram, in pixels, and the colours that its parts share.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <string>
#include <vector>

#include "report/diagrams/timeline.hpp"

namespace dmebench::diagrams {

struct Position {
  double x = 0;
  double y = 0;
};

/// The point that is `share` of the way along a line.
inline Position between(Position from, Position to, double share) {
  return {from.x + (share * (to.x - from.x)), from.y + (share * (to.y - from.y))};
}

inline constexpr std::string_view kInk = "#222222";
inline constexpr std::string_view kAlarm = "#c1121f";

inline constexpr double kLabelSize = 11;
inline constexpr double kLaneGap = 92;
/// Left of this are the sites' names.
inline constexpr double kLaneStart = 64;

inline double lane_y(SiteId site) { return 36 + (kLaneGap * site); }
/// An estimate, since the viewer picks the font.
inline double text_width(std::string_view text, double size = kLabelSize) {
  return 0.56 * size * static_cast<double>(text.size());
}

/// "Request(2)", or the type alone if the contents are long.
std::string arrow_label(const TraceEvent& event);

/// Steps go from left to right in their order, with room for their labels, so the axis is not to scale.
struct Columns {
  /// By step.
  std::vector<double> x;
  /// Where the sites' lines end.
  double end = 0;
};
Columns lay_out_columns(const Timeline& timeline, SiteId sites);

/// Finds the place along each arrow where its label covers the least.
class LabelPlacer {
 public:
  /// The point that the label is centred above.
  Position place(Position from, Position to, double width);
  /// Keeps later labels off a level one.
  void reserve(Position centre, double width) { take(centre, {1, 0}, width); }

 private:
  void take(Position centre, Position direction, double width);

  boost::unordered_flat_set<std::int64_t> taken_cells_;
};

}  // namespace dmebench::diagrams
