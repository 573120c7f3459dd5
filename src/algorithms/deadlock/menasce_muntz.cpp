// Controllers form a binary tree over the sites. Each breaks the cycles that it sees, and tells its parent the paths
// between transactions that also appear outside its subtree. The lowest common ancestor finds a cycle.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct MenasceMuntz {
  /// The lowest and highest site at which a waiting transaction appears.
  struct Spread {
    Attempt attempt;
    SiteId low;
    SiteId high;
    friend bool operator==(const Spread&, const Spread&) = default;
  };
  struct View {
    std::vector<Edge> edges;
    std::vector<Spread> spreads;
    friend bool operator==(const View&, const View&) = default;
  };
  /// It replaces the child's last one, so deletions travel up too.
  struct Update {
    int level;
    View view;
  };
  using Site = DeadlockProtocol<Update>;

  /// The one at level L serves 2^L sites, and runs at the first of them.
  struct Controller {
    std::map<SiteId, View> children;
    View reported;
    std::set<Wait> victims;
  };
  std::map<int, Controller> controllers;

  void poll(Site& site) {
    View view{site.edges(), {}};
    for (const Transaction* transaction : site.waiting()) {
      Spread& spread = view.spreads.emplace_back(Spread{transaction->waiter.attempt, site.self(), site.self()});
      const auto widen = [&](ResourceId resource) {
        spread.low = std::min(spread.low, site.site_of(resource));
        spread.high = std::max(spread.high, site.site_of(resource));
      };
      std::ranges::for_each(transaction->held, widen);
      std::ranges::for_each(transaction->pending, widen);
    }
    review(site, 0, std::move(view));
  }

  void on(Site& site, SiteId from, const Update& update) {
    std::map<SiteId, View>& children = controllers[update.level].children;
    children[from] = update.view;
    View view;
    for (const auto& [child, part] : children) {
      view.edges.insert(view.edges.end(), part.edges.begin(), part.edges.end());
      view.spreads.insert(view.spreads.end(), part.spreads.begin(), part.spreads.end());
    }
    review(site, update.level, std::move(view));
  }

  void review(Site& site, int level, View view) {
    Controller& controller = controllers[level];
    break_cycles(site, controller.victims, view.edges);
    const SiteId width = 1 << level;
    if (width >= site.count()) return;
    View summary = crossing(std::move(view), site.self(), site.self() + width - 1);
    if (summary == controller.reported) return;
    site.send(site.self() - site.self() % (2 * width), Update{level + 1, summary});
    controller.reported = std::move(summary);
  }

  /// A victim is remembered for as long as its edges are still reported.
  static void break_cycles(Site& site, std::set<Wait>& victims, std::vector<Edge>& edges) {
    std::set<Wait> lingering;
    const auto drop_victims = [&] {
      std::erase_if(edges, [&](const Edge& edge) {
        if (victims.contains(edge.waiter)) lingering.insert(edge.waiter);
        return lingering.contains(edge.waiter);
      });
    };
    drop_victims();
    for (const Cycle& cycle : find_cycles(edges)) {
      site.abort(cycle.front());
      victims.insert(cycle.front());
    }
    drop_victims();
    victims = std::move(lingering);
  }

  static View crossing(View view, SiteId first, SiteId last) {
    std::erase_if(view.spreads, [&](const Spread& spread) { return first <= spread.low && spread.high <= last; });
    std::vector<Attempt> border;
    border.reserve(view.spreads.size());
    for (const Spread& spread : view.spreads) border.push_back(spread.attempt);
    for (const Edge& edge : view.edges) {
      for (const Attempt& end : {edge.waiter.attempt, edge.holder}) {
        if (end.home < first || end.home > last) border.push_back(end);
      }
    }
    view.edges = edges_leading_to(edges_leading_from(std::move(view.edges), border), border);
    std::ranges::sort(view.edges);
    return view;
  }
};

const bool kRegistered = register_deadlock<MenasceMuntz>({
    .name = "menasce-muntz",
    .kind = DeadlockClass::hierarchical,
    .credit = "Menascé and Muntz 1979",
    .messages = "up to 1 a level for each changed site",
    .gives_phantoms = true,
});

}  // namespace
}  // namespace dmebench
