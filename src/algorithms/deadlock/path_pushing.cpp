// Obermarck: the node Ex stands for all other sites. Each round, a site lengthens the paths Ex → T1 → … → Tk → Ex by
// its own edges, and pushes them to where Tk waits.
#include <iterator>
#include <ranges>

#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct PathPushing {
  struct Path {
    std::vector<Wait> waiters;
    Attempt last;
    friend bool operator==(const Path&, const Path&) = default;
  };
  using Ends = std::pair<Attempt, Attempt>;
  /// The shortest between each pair of ends. There may be exponentially many others.
  using Paths = std::map<Ends, Path>;
  /// What has changed since the sender's last one.
  struct Push {
    std::vector<Path> paths;
    std::vector<Ends> gone;
  };
  /// All that its sender pushed is gone.
  struct Withdraw {};
  /// A pushed path may be out of date, so each member's home vouches for it, the victim's last.
  struct Validate {
    Cycle unchecked;
  };
  using Site = DeadlockProtocol<Push, Withdraw, Validate>;

  std::map<SiteId, Paths> received;
  std::map<SiteId, Paths> pushed;
  /// The cycles that stood in the last round, which need no second validation.
  std::set<Cycle> suspected;

  using EdgesOf = std::map<Attempt, std::vector<Edge>>;
  /// While nothing changes but that new paths come in, a round need only lengthen those.
  struct Standstill {
    EdgesOf edges_of;
    std::set<std::pair<SiteId, Ends>> new_paths;
  };
  std::optional<Standstill> standstill;

  struct Round {
    EdgesOf edges_of;
    std::map<SiteId, Paths> outgoing;
    std::set<Cycle> cycles;
  };

  static Ends ends_of(const Path& path) { return {path.waiters.front().attempt, path.last}; }

  void on_edges(Site& /*site*/, const EdgeChange& /*change*/) { standstill.reset(); }
  void on_wait(Site& /*site*/, const Transaction& /*own*/) { standstill.reset(); }
  void on_wait_end(Site& /*site*/, const Wait& /*waiter*/) { standstill.reset(); }

  void on(Site& /*site*/, SiteId from, Push& push) {
    for (const Ends& ends : push.gone) received[from].erase(ends);
    if (!push.gone.empty()) standstill.reset();
    for (Path& path : push.paths) {
      const Ends ends = ends_of(path);
      if (!received[from].insert_or_assign(ends, std::move(path)).second) standstill.reset();
      if (standstill) standstill->new_paths.emplace(from, ends);
    }
  }
  void on(Site& /*site*/, SiteId from, Withdraw /*withdraw*/) {
    received.erase(from);
    standstill.reset();
  }

  void poll(Site& site) {
    const bool afresh = !standstill;
    Round round = afresh ? from_all_paths(site) : from_new_paths(site);
    for (const Cycle& cycle : round.cycles) {
      if (!suspected.contains(cycle)) site.send(cycle.back().attempt.home, Validate{cycle});
    }
    if (afresh) suspected.clear();
    suspected.merge(round.cycles);
    send_changes(site, round.outgoing, afresh);
    standstill = Standstill{std::move(round.edges_of), {}};
  }

  [[nodiscard]] Round from_all_paths(const Site& site) const {
    Round round = break_local_cycles(site);
    for (const auto& [attempt, edges] : round.edges_of) {
      if (!awaited_from_outside(site, attempt)) continue;
      for (const Edge& edge : edges) {
        const Path path{{edge.waiter}, edge.holder};
        push_if_it_leaves(site, round, path);
        extend(site, round, path);
      }
    }
    for (const auto& [from, paths] : received) {
      for (const auto& [ends, path] : paths) pass_on(site, round, path);
    }
    return round;
  }

  Round from_new_paths(const Site& site) {
    Round round{.edges_of = std::move(standstill->edges_of)};
    for (const auto& [from, ends] : standstill->new_paths) pass_on(site, round, received.at(from).at(ends));
    return round;
  }

  static void pass_on(const Site& site, Round& round, const Path& path) {
    // Only Tk's home passes a path on unchanged, or two sites could keep a dead one alive between them.
    if (path.last.home == site.self()) push_if_it_leaves(site, round, path);
    extend(site, round, path);
  }

  /// Of making a copy, in the steps of count_work().
  static std::size_t cost_of(const Path& path) { return 1 + (path.waiters.size() / 32); }

  static void on(Site& site, SiteId /*from*/, Validate& validate) {
    Cycle& unchecked = validate.unchecked;
    for (; unchecked.back().attempt.home == site.self(); unchecked.pop_back()) {
      if (site.waiting(unchecked.back()) == nullptr) return;
      if (unchecked.size() == 1) return site.abort(unchecked.front());
    }
    site.send(unchecked.back().attempt.home, validate);
  }

  static Round break_local_cycles(const Site& site) {
    Round round;
    const std::vector<Edge> edges = site.edges();
    for (const Edge& edge : edges) round.edges_of[edge.waiter.attempt].push_back(edge);
    for (const Cycle& cycle : find_cycles(edges)) {
      round.edges_of.erase(cycle.front().attempt);
      round.cycles.insert(cycle);
    }
    return round;
  }

  /// Ex → T
  static bool awaited_from_outside(const Site& site, const Attempt& attempt) {
    if (attempt.home != site.self()) return true;
    const auto remote = [&](ResourceId resource) { return site.site_of(resource) != site.self(); };
    const Transaction* local = site.waiting(attempt);
    return local != nullptr &&
           (std::ranges::any_of(local->held, remote) || std::ranges::any_of(local->pending, remote));
  }

  /// T → Ex. Of the sites on a cycle, only the one that starts from the youngest T1 gets its path all the way round.
  static void push_if_it_leaves(const Site& site, Round& round, const Path& path) {
    const Attempt& first = path.waiters.front().attempt;
    if (first.birth <= path.last.birth) return;
    const auto push = [&](SiteId to) {
      if (to == site.self()) return;
      site.count_work(2 + cost_of(path));
      Path& best = round.outgoing[to][ends_of(path)];
      if (best.waiters.empty() || path.waiters.size() < best.waiters.size()) best = path;
    };
    if (path.last.home != site.self()) {
      push(path.last.home);
    } else if (const Transaction* local = site.waiting(path.last)) {
      for (const ResourceId resource : local->pending) push(site.site_of(resource));
    }
  }

  static void extend(const Site& site, Round& round, const Path& start) {
    if (!round.edges_of.contains(start.last)) return;
    std::set<Attempt> reached{start.last};
    for (std::vector<Path> paths{start}; !paths.empty();) {
      for (const Path& path : std::exchange(paths, {})) {
        const auto found = round.edges_of.find(path.last);
        if (found == round.edges_of.end()) continue;
        for (const Edge& edge : found->second) {
          site.count_work(cost_of(path));
          Path longer{path.waiters, edge.holder};
          longer.waiters.push_back(edge.waiter);
          if (const auto met = std::ranges::find(longer.waiters, edge.holder, &Wait::attempt);
              met != longer.waiters.end()) {
            round.cycles.insert(victim_first({met, longer.waiters.end()}));
          } else if (reached.insert(edge.holder).second) {
            push_if_it_leaves(site, round, longer);
            paths.push_back(std::move(longer));
          }
        }
      }
    }
  }

  /// `complete` says that `outgoing` is all that stands, and not only what the new paths led to.
  void send_changes(Site& site, std::map<SiteId, Paths>& outgoing, bool complete) {
    for (auto& [to, paths] : outgoing) {
      Paths& known = pushed[to];
      Push push;
      if (complete) {
        std::ranges::set_difference(std::views::keys(known), std::views::keys(paths), std::back_inserter(push.gone));
        for (const Ends& ends : push.gone) known.erase(ends);
      }
      for (auto& [ends, path] : paths) {
        Path& old = known[ends];
        if (complete ? path == old : !old.waiters.empty() && old.waiters.size() <= path.waiters.size()) continue;
        site.count_work(path.waiters.size() / 2);  // both sites keep it
        push.paths.push_back(path);
        old = std::move(path);
      }
      if (!push.paths.empty() || !push.gone.empty()) site.send(to, push);
    }
    if (!complete) return;
    std::erase_if(pushed, [&](const auto& known) {
      if (!outgoing.contains(known.first)) site.send(known.first, Withdraw{});
      return !outgoing.contains(known.first);
    });
  }
};

const bool kRegistered = register_deadlock<PathPushing>({
    .name = "path-pushing",
    .credit = "Obermarck 1982",
    .messages = "n-1 to n(n-1)/2 paths, n to validate",
    .floods = true,
});

}  // namespace
}  // namespace dmebench
