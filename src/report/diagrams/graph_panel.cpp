#include "report/diagrams/graph_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/diagrams/space_time.hpp"
#include "report/escape.hpp"

namespace dmebench::diagrams {
namespace {

constexpr double kNodeRadius = 13;
constexpr double kNodeGap = 62;

/// Depth first, with the deadlock before the rest, so that a cycle's members end up side by side.
std::vector<std::size_t> order_round_circle(const NamedGraph& graph) {
  std::vector<std::vector<std::size_t>> targets(graph.nodes.size());
  for (const auto& [from, to] : graph.arcs) targets[from].push_back(to);
  std::vector<std::size_t> order;
  std::vector<bool> placed(graph.nodes.size());
  for (const bool deadlocked : {true, false}) {
    for (std::size_t root = 0; root < graph.nodes.size(); ++root) {
      for (std::vector<std::size_t> stack{root}; !stack.empty();) {
        const std::size_t node = stack.back();
        stack.pop_back();
        if (placed[node] || graph.nodes[node].deadlocked != deadlocked) continue;
        placed[node] = true;
        order.push_back(node);
        stack.insert(stack.end(), targets[node].begin(), targets[node].end());
      }
    }
  }
  return order;
}

/// Bent a little to one side, so that arcs in both directions stay apart.
std::string draw_arc(Position from, Position to, bool deadlocked) {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const double end = length - kNodeRadius - 4;
  return fmt::format(R"x(<g transform="translate({:.1f} {:.1f}) rotate({:.1f})">)x"
                     R"(<path d="M{} -4Q{:.1f} -11 {:.1f} -5" fill="none" stroke="{}" stroke-width="{}"/>)"
                     R"(<path d="M{:.1f} -4l-10 3l1 -9z" fill="{}"/></g>)",
                     from.x, from.y, std::atan2(to.y - from.y, to.x - from.x) * 180 / std::numbers::pi, kNodeRadius,
                     length / 2, end - 7, deadlocked ? kAlarm : kInk, deadlocked ? 2.6 : 1.1, end,
                     deadlocked ? kAlarm : kInk);
}

std::string draw_node(const NamedGraph::Node& node, Position at, double angle) {
  const std::string style = fmt::format(R"(fill="{}" stroke="{}" stroke-width="{}")", node.victim ? kAlarm : "white",
                                        node.deadlocked ? kAlarm : kInk, node.deadlocked ? 2.6 : 1.1);
  std::string shape =
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{}" height="{}" rx="{}" {}/>)", at.x - kNodeRadius,
                  at.y - kNodeRadius, 2 * kNodeRadius, 2 * kNodeRadius, node.resource ? 0 : kNodeRadius, style);
  if (node.victim) {
    shape += fmt::format(R"(<path d="M{:.1f} {:.1f}l12 12m0 -12l-12 12" stroke="white" stroke-width="2.5"/>)", at.x - 6,
                         at.y - 6);
  }
  const double across = std::cos(angle);
  const char* anchor = std::abs(across) < 0.3 ? "middle" : across > 0 ? "start" : "end";
  return shape + fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" font-size="12">{}{}</text>)",
                             at.x + (21 * across), at.y + 4 + (25 * std::sin(angle)), anchor,
                             report::escape_html(node.name), node.victim ? " (victim)" : "");
}

}  // namespace

Panel draw_graph(const NamedGraph& graph) {
  const auto count = static_cast<double>(graph.nodes.size());
  const double radius = std::max(55.0, count * kNodeGap / (2 * std::numbers::pi));
  double widest = 0;
  for (const NamedGraph::Node& node : graph.nodes) widest = std::max(widest, text_width(node.name + " (victim)", 12));
  Drawing drawing{.width = std::max(2 * (radius + widest + 26), text_width(graph.title, 14)),
                  .height = 2 * (radius + 42)};

  std::vector<Position> places(graph.nodes.size());
  std::string nodes;
  double angle = -std::numbers::pi / 2;
  for (const std::size_t node : order_round_circle(graph)) {
    places[node] = {(drawing.width / 2) + (radius * std::cos(angle)),
                    (drawing.height / 2) + (radius * std::sin(angle))};
    nodes += draw_node(graph.nodes[node], places[node], angle);
    angle += 2 * std::numbers::pi / count;
  }
  for (const auto& [from, to] : graph.arcs) {
    drawing.elements += draw_arc(places[from], places[to], graph.nodes[from].deadlocked && graph.nodes[to].deadlocked);
  }
  drawing.elements += nodes;
  return {graph.title, drawing.svg(graph.title), drawing.width, drawing.height};
}

}  // namespace dmebench::diagrams
