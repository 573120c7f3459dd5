// Obermarck: the node Ex stands for all other sites. Each round, a site lengthens the paths Ex → T1 → … → Tk → Ex by
// its own edges, and pushes them to where Tk waits.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct PathPushing {
  struct Path {
    std::vector<Wait> waiters;
    Attempt last;
    friend bool operator==(const Path&, const Path&) = default;
  };
  /// Each of these two replaces all that its sender pushed before.
  struct Push {
    std::vector<Path> paths;
  };
  struct Withdraw {};
  /// A pushed path may be out of date, so each member's home vouches for it, the victim's last.
  struct Validate {
    Cycle unchecked;
  };
  using Site = DeadlockProtocol<Push, Withdraw, Validate>;

  std::map<SiteId, std::vector<Path>> received;
  std::map<SiteId, std::vector<Path>> pushed;
  /// The cycles of the last round, which need no second validation.
  std::set<Cycle> suspected;

  struct Round {
    std::map<Attempt, std::vector<Edge>> edges_of;
    /// For each site, the shortest path between each pair of ends. There may be exponentially many others.
    std::map<SiteId, std::map<std::pair<Attempt, Attempt>, Path>> outgoing;
    std::set<Cycle> cycles;
  };

  void on(Site& /*site*/, SiteId from, const Push& push) { received[from] = push.paths; }
  void on(Site& /*site*/, SiteId from, Withdraw /*withdraw*/) { received.erase(from); }

  void poll(Site& site) {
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
      for (const Path& path : paths) {
        // Only Tk's home passes a path on unchanged, or two sites could keep a dead one alive between them.
        if (path.last.home == site.self()) push_if_it_leaves(site, round, path);
        extend(site, round, path);
      }
    }
    for (const Cycle& cycle : round.cycles) {
      if (!suspected.contains(cycle)) site.send(cycle.back().attempt.home, Validate{cycle});
    }
    suspected = std::move(round.cycles);
    send_changes(site, round);
  }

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
      Path& best = round.outgoing[to][{first, path.last}];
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

  void send_changes(Site& site, Round& round) {
    std::map<SiteId, std::vector<Path>> before = std::exchange(pushed, {});
    for (auto& [to, shortest] : round.outgoing) {
      for (auto& [ends, path] : shortest) pushed[to].push_back(std::move(path));
      if (pushed[to] != before[to]) site.send(to, Push{pushed[to]});
      before.erase(to);
    }
    for (const auto& [to, paths] : before) site.send(to, Withdraw{});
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
