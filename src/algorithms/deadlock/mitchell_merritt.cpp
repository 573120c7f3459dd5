// Labels travel against the wait-for edges, and the largest one on a cycle comes back to the process that made it.
#include "waves.hpp"

namespace dmebench {
namespace {

struct MitchellMerritt {
  using Label = std::pair<std::uint32_t, std::uint32_t>;
  /// From the resource's site to the holder: this waiter now reads your public label.
  struct Follow {
    Wait waiter;
    Attempt holder;
    /// Rises as the lock changes hands, so that the waiter can tell its present holder from an earlier one.
    std::uint32_t turn;
  };
  struct Transmit {
    Wait waiter;
    std::uint32_t turn;
    Label label;
    /// The best among those that the label has passed.
    Wait victim;
  };
  using Site = DeadlockProtocol<Follow, Transmit>;

  struct Process {
    Label public_label;
    Label private_label;
    Wait victim;
    std::uint32_t turn = 0;
    std::vector<Follow> followers;
  };
  std::map<ProcessId, Process> processes;
  std::uint32_t turns = 0;

  void on_edges(Site& site, const EdgeChange& change) {
    for (const Attempt& holder : change.added) site.send(holder.home, Follow{change.waiter, holder, ++turns});
  }

  void on(Site& site, SiteId /*from*/, const Follow& follow) {
    if (!site.alive(follow.holder)) return;
    Process& holder = processes[follow.holder.process];
    holder.followers.push_back(follow);
    transmit(site, holder, follow);
  }

  void on(Site& site, SiteId /*from*/, const Transmit& theirs) {
    if (site.waiting(theirs.waiter) == nullptr) return;
    Process& own = processes[theirs.waiter.attempt.process];
    if (theirs.turn < own.turn) return;
    if (theirs.turn > own.turn) {  // Block
      own.turn = theirs.turn;
      own.private_label = {std::max(own.public_label.first, theirs.label.first) + 1, rank_of(theirs.waiter)};
      publish(site, own, own.private_label, theirs.waiter);
    } else if (theirs.label > own.public_label) {  // Transmit
      publish(site, own, theirs.label, std::min(theirs.victim, theirs.waiter, better_victim));
    } else if (theirs.label == own.public_label && own.public_label == own.private_label) {  // Detect
      site.abort(theirs.victim);
    }
  }

  static void publish(Site& site, Process& own, Label label, const Wait& victim) {
    own.public_label = label;
    own.victim = victim;
    for (const Follow& follower : own.followers) transmit(site, own, follower);
  }
  static void transmit(Site& site, const Process& holder, const Follow& follower) {
    site.send(follower.waiter.attempt.home,
              Transmit{follower.waiter, follower.turn, holder.public_label, holder.victim});
  }

  void on_wait_end(Site& /*site*/, const Wait& waiter) { processes[waiter.attempt.process].turn = 0; }
  void on_finish(Site& /*site*/, const Attempt& attempt) { processes[attempt.process].followers.clear(); }
};

const bool kRegistered = register_deadlock<MitchellMerritt>({
    .name = "mitchell-merritt",
    .credit = "Mitchell and Merritt 1984",
    .messages = "2n to block, up to n(n-1)/2 + n more",
    .needs_single_waits = true,
});

}  // namespace
}  // namespace dmebench
