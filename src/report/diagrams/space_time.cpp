#include "report/diagrams/space_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "report/escape.hpp"

namespace dmebench::diagrams {
namespace {

// Styles are attributes and not CSS, because slide programs read little CSS.
constexpr std::array kMessageColours{"#0b62a4", "#b8480a", "#7a3e9d", "#00786b", "#b3246b", "#6b6200", "#444444"};

std::string band(Activity activity, double from, double to, double y) {
  // By Activity. The heights differ too, for those who print in grey.
  constexpr std::array kColours{"none", "#f6cf7a", "#3f9b5f", "#b9bec7", "#ffffff"};
  constexpr std::array kHeights{0.0, 9.0, 17.0, 25.0, 5.0};
  const auto index = static_cast<std::size_t>(activity);
  return fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" fill="{}" opacity="0.8"/>)",
                     describe(activity), from, y - (kHeights.at(index) / 2), to - from, kHeights.at(index),
                     kColours.at(index));
}

std::string cross(Position at, double reach) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}l{} {}m0 -{}l-{} {}" stroke="{}" stroke-width="2.5"/>)", at.x - reach,
                     at.y - reach, 2 * reach, 2 * reach, 2 * reach, 2 * reach, 2 * reach, kAlarm);
}

std::string mark(EventKind kind, Position at) {
  switch (kind) {
    case EventKind::request:
      return fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="5" fill="white" stroke="{}" stroke-width="1.5"/>)", at.x,
                         at.y, kInk);
    case EventKind::enter:
    case EventKind::leave: return fmt::format(R"(<path d="M{:.1f} {}v18" stroke="{}"/>)", at.x, at.y - 9, kInk);
    case EventKind::crash: return cross(at, 8);
    case EventKind::lose: return cross(at, 4);
    case EventKind::pause:
      return fmt::format(R"(<path d="M{:.1f} {}v14m5 0v-14" stroke="{}" stroke-width="2.5"/>)", at.x, at.y - 7, kInk);
    case EventKind::note:
      return fmt::format(R"(<path d="M{:.1f} {}l5 5l-5 5l-5 -5z" fill="{}"/>)", at.x, at.y - 5, kInk);
    default: return fmt::format(R"(<circle cx="{:.1f}" cy="{}" r="2.2" fill="{}"/>)", at.x, at.y, kInk);
  }
}

std::string text(Position at, std::string_view words, std::string_view attributes = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", at.x, at.y, attributes, report::escape_html(words));
}

/// Turns what follows about `at`, so that its x axis runs along the line.
std::string along(Position at, Position from, Position to) {
  return fmt::format(R"x(transform="translate({:.1f} {:.1f}) rotate({:.1f})")x", at.x, at.y,
                     std::atan2(to.y - from.y, to.x - from.x) * 180 / std::numbers::pi);
}

std::string line(Position from, Position to, std::string_view colour, bool dashed) {
  return fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}" stroke-width="1.2"{}/>)",
                     from.x, from.y, to.x, to.y, colour, dashed ? R"( stroke-dasharray="5 3")" : "");
}

std::string arrowhead(Position from, Position to, std::string_view colour) {
  return fmt::format(R"(<path d="M-1 0l-10 3.5v-7z" fill="{}" {}/>)", colour, along(to, from, to));
}

class Painter {
 public:
  Painter(const Diagram& diagram, const Timeline& timeline, const Columns& columns)
      : diagram_(&diagram), timeline_(&timeline), columns_(&columns) {}

  Drawing paint() {
    const double bottom = lane_y(diagram_->sites - 1) + 30;
    if (diagram_->timed) paint_times(bottom);
    for (SiteId site = 0; site < diagram_->sites; ++site) {
      back_ += line({kLaneStart, lane_y(site)}, {columns_->end, lane_y(site)}, kInk, false) + '\n';
    }
    for (const Spell& spell : timeline_->spells) {
      const double end = spell.to ? position(timeline_->moments[*spell.to]).x : columns_->end;
      back_ += band(spell.activity, position(timeline_->moments[spell.from]).x, end, lane_y(spell.site)) + '\n';
    }
    std::size_t step = 0;
    for (const Moment& moment : timeline_->moments) {
      if (std::exchange(step, moment.step) != moment.step || moment.event->kind != EventKind::send) paint_mark(moment);
    }
    for (const Moment& moment : timeline_->moments) {
      if (moment.event->kind == EventKind::send) paint_message(moment);
    }
    return {back_ + front_, columns_->end + 16, bottom + (diagram_->timed ? 22 : 0)};
  }

 private:
  [[nodiscard]] Position position(const Moment& moment) const {
    return {columns_->x[moment.step], lane_y(moment.event->site)};
  }

  static std::string group(const Moment& moment, std::string_view kind, std::string_view elements) {
    return fmt::format("<g class=\"{}\" data-step=\"{}\"><title>site {} {}</title>{}</g>\n", kind, moment.step,
                       moment.event->site, report::escape_html(event_in_words(*moment.event)), elements);
  }

  void paint_times(double bottom) {
    constexpr double kTickGap = 72;
    double last_x = -kTickGap;
    std::string last_time;
    for (const Moment& moment : timeline_->moments) {
      const double x = position(moment).x;
      if (moment.step == 0 || std::exchange(last_time, axis_time(moment.time)) == last_time) continue;
      if (x < last_x + kTickGap) continue;
      last_x = x;
      back_ += line({x, 12}, {x, bottom}, "#e6e6e6", false);
      back_ += text({x, bottom + 13}, last_time, R"(text-anchor="middle" fill="#555555")") + '\n';
    }
  }

  void paint_mark(const Moment& moment) {
    const TraceEvent& event = *moment.event;
    if (event.kind == EventKind::start || (event.kind == EventKind::lose && moment.partner)) return;
    const Position at = position(moment);
    std::string elements = mark(event.kind, at);
    if (event.kind != EventKind::send && event.kind != EventKind::receive && !event.label.empty()) {
      const double drop = event.kind == EventKind::enter ? 24 : -15;  // an entry shares its place with its cause
      const Position start{at.x - 4, at.y + drop};
      const double width = text_width(event.label);
      labels_.reserve({start.x + (width / 2), start.y + 4}, width);
      elements += backing(start, width) + text(start, event.label, R"(font-style="italic")");
    }
    front_ += group(moment, "mark", elements);
  }

  void paint_message(const Moment& send) {
    constexpr double kShortOfArriving = 0.8;
    const TraceEvent& event = *send.event;
    const Moment* arrival = send.partner ? &timeline_->moments[*send.partner] : nullptr;
    const bool lost = arrival != nullptr && arrival->event->kind == EventKind::lose;
    const Position from = position(send);
    Position to = arrival != nullptr ? position(*arrival) : Position{columns_->end, lane_y(event.peer)};
    if (arrival == nullptr || lost) {
      to = between(from, to, 1 - ((1 - kShortOfArriving) / std::max(1, std::abs(event.peer - event.site))));
    }
    const std::size_t type = types_.try_emplace(event.label, types_.size()).first->second;
    const std::string_view colour = kMessageColours.at(type % kMessageColours.size());
    back_ += group(
        send, "arrow",
        line(from, to, colour, arrival == nullptr) + (lost ? mark(EventKind::lose, to) : arrowhead(from, to, colour)));

    const std::string label = arrow_label(event);
    const double width = text_width(label);
    front_ += group(send, "label",
                    fmt::format(R"(<g {} fill="{}">{}{}</g>)", along(labels_.place(from, to, width), from, to), colour,
                                backing({-width / 2, -4}, width), text({0, -4}, label, R"(text-anchor="middle")")));
  }

  /// Fades the lines behind a label that starts at `at`.
  static std::string backing(Position at, double width) {
    return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="12" fill="white" opacity="0.8"/>)", at.x,
                       at.y - 9.5, width);
  }

  const Diagram* diagram_;
  const Timeline* timeline_;
  const Columns* columns_;
  LabelPlacer labels_;
  std::map<std::string, std::size_t> types_;
  std::string back_;
  std::string front_;
};

}  // namespace

std::string Drawing::svg(std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="{2}" fill="{3}" role="img" aria-label="{4}">)"
      "\n{5}</svg>\n",
      width, height, kLabelSize, kInk, report::escape_html(title), elements);
}

Drawing draw_space_time(const Diagram& diagram, const Timeline& timeline, const Columns& columns) {
  return Painter(diagram, timeline, columns).paint();
}

Drawing draw_site_names(SiteId sites) {
  Drawing names{.width = kLaneStart, .height = lane_y(sites - 1) + 30};
  for (SiteId site = 0; site < sites; ++site) {
    names.elements += text({kLaneStart - 8, lane_y(site) + 4}, fmt::format("site {}", site),
                           R"(text-anchor="end" font-size="13" font-weight="bold")");
  }
  return names;
}

Drawing draw_legend(const Diagram& diagram, const Timeline& timeline) {
  constexpr double kY = 14;
  Drawing legend{.width = 16, .height = 2 * kY};
  const auto add = [&](bool shown, const std::string& symbol, std::string_view meaning) {
    if (!shown) return;
    legend.elements += fmt::format(R"x(<g transform="translate({:.0f} 0)">{}{}</g>)x", legend.width, symbol,
                                   text({30, kY + 4}, meaning));
    legend.width += text_width(meaning) + 46;
  };
  const auto has_spell = [&](Activity activity) {
    return std::ranges::find(timeline.spells, activity, &Spell::activity) != timeline.spells.end();
  };
  const auto has_event = [&](EventKind kind) {
    return std::ranges::find(diagram.events, kind, &TraceEvent::kind) != diagram.events.end();
  };
  const bool in_flight = std::ranges::any_of(
      timeline.moments, [](const Moment& moment) { return moment.event->kind == EventKind::send && !moment.partner; });
  add(has_event(EventKind::request), mark(EventKind::request, {18, kY}), "request");
  add(has_spell(Activity::waiting), band(Activity::waiting, 0, 24, kY), "waiting");
  add(has_spell(Activity::inside), band(Activity::inside, 0, 24, kY), "critical section");
  add(has_spell(Activity::paused), band(Activity::paused, 0, 24, kY), "paused");
  add(has_event(EventKind::crash), mark(EventKind::crash, {16, kY}), "crash");
  add(has_event(EventKind::lose), mark(EventKind::lose, {18, kY}), "lost message");
  add(in_flight, line({0, kY}, {24, kY}, kInk, true), "still in flight");
  const std::string_view axis = diagram.timed ? "time, not to scale" : "order of events";
  add(true, line({0, kY}, {22, kY}, kInk, false) + arrowhead({0, kY}, {26, kY}, kInk), axis);
  return legend;
}

std::string axis_time(Duration time) {
  const auto nanoseconds = static_cast<double>(time.count());
  if (nanoseconds < 1e6) return fmt::format("{:.4g} \u00b5s", nanoseconds / 1e3);
  return nanoseconds < 1e9 ? fmt::format("{:.5g} ms", nanoseconds / 1e6) : fmt::format("{:.6g} s", nanoseconds / 1e9);
}

}  // namespace dmebench::diagrams
