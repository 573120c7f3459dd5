// A token lock that serves the sites of one host or place together. Each group's first site is its leader, and the
// leaders share the token by path reversal. A leader sends it round its waiters in batches, straight from one to the
// next, until the bound is spent and another group wants it.
#include "dmebench/mutex.hpp"

namespace dmebench {
namespace {

struct Cohort {
  struct Request {};
  struct GroupRequest {
    SiteId leader;
  };
  struct Token {
    /// The rest of the batch, starting with the receiver. Empty on the way back to a leader.
    SiteQueue batch;
  };
  using Site = Protocol<Request, GroupRequest, Token>;

  SiteId leader = 0;
  Token token;  // while executing
  // As a leader.
  SiteQueue waiters;
  std::optional<SiteId> last;  // none at the latest leader to ask
  std::optional<SiteId> next;  // the leader that gets the token after this group
  bool token_idle = false;
  std::uint32_t entries_this_visit = 0;

  static SiteId leader_of(const Setup& setup, SiteId member) {
    return static_cast<SiteId>(std::ranges::find(setup.groups, setup.group_of(member)) - setup.groups.begin());
  }

  void init(const Site& site) {
    leader = leader_of(site.setup(), site.self());
    const SiteId first = leader_of(site.setup(), site.setup().token_site);
    token_idle = site.self() == first;
    if (!token_idle) last = first;
  }

  void request(Site& site) const { site.send(leader, Request{}); }
  void on(Site& site, SiteId /*from*/, Token& arrived) {
    if (arrived.batch.empty()) {
      token_idle = true;
      lead(site);
      return;
    }
    std::swap(token, arrived);
    token.batch.pop_front();
    site.enter();
  }
  void release(Site& site) { pass(site, token); }
  void pass(Site& site, Token& held) const {
    site.send(held.batch.empty() ? leader : *held.batch.begin(), held);
    held.batch.clear();
  }

  void on(Site& site, SiteId from, Request /*request*/) {
    waiters.push_back(from);
    lead(site);
  }
  void on(Site& site, SiteId /*from*/, GroupRequest request) {
    if (last) site.send(*last, request);
    else next = request.leader;
    last = request.leader;
    lead(site);
  }

  void lead(Site& site) {
    const std::uint32_t bound = site.setup().cohort_bound;
    if (token_idle && next && (waiters.empty() || entries_this_visit == bound)) {
      site.send(*std::exchange(next, std::nullopt), Token{});
      token_idle = false;
      entries_this_visit = 0;
    }
    if (waiters.empty()) return;
    if (token_idle) {
      const std::size_t room = entries_this_visit == bound ? bound : bound - entries_this_visit;
      while (!waiters.empty() && token.batch.size() < room) token.batch.push_back(waiters.pop_front());
      entries_this_visit = std::min(bound, entries_this_visit + static_cast<std::uint32_t>(token.batch.size()));
      token_idle = false;
      pass(site, token);
    } else if (last && !next) {  // the group neither has the token nor has asked for it
      site.send(*std::exchange(last, std::nullopt), GroupRequest{site.self()});
    }
  }

  [[nodiscard]] Awaited awaiting(const Site& site) const {
    return {"Token", site.self() == leader ? std::vector<SiteId>{} : std::vector{leader}};
  }
};

const bool kRegistered = register_mutex<Cohort>({
    .name = "cohort",
    .kind = MutexClass::token,
    .credit = "after Dice, Marathe and Shavit 2012",
    .batches_groups = true,
    .adapts = true,
    .messages_low = "3 + ln(groups)",
    .messages_high = "about 2",
    .sync_delay = "about T",
});

}  // namespace
}  // namespace dmebench
