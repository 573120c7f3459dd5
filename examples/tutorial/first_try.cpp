// Every site has one vote, and a site enters when it holds most of them. This first try has a bug.
#include <dmebench/mutex.hpp>

namespace {

using namespace dmebench;

struct FirstTry {
  struct Request {};
  struct Vote {};
  struct Release {};
  using Site = Protocol<Request, Vote, Release>;

  SiteId votes = 0;
  bool voted = false;
  SiteQueue candidates;

  static SiteId majority(const Site& site) { return (site.count() / 2) + 1; }

  static void request(Site& site) {
    for (SiteId voter = 0; voter < majority(site); ++voter) site.send(voter, Request{});
  }
  void on(Site& site, SiteId /*from*/, Vote /*vote*/) {
    if (++votes == majority(site)) site.enter();
  }
  void release(Site& site) {
    for (; votes > 0; --votes) site.send(votes - 1, Release{});
  }

  void on(Site& site, SiteId from, Request /*request*/) {
    if (std::exchange(voted, true)) candidates.push_back(from);
    else site.send(from, Vote{});
  }
  void on(Site& site, SiteId /*from*/, Release /*release*/) {
    voted = !candidates.empty();
    if (voted) site.send(candidates.pop_front(), Vote{});
  }
};

const bool kRegistered = register_mutex<FirstTry>({.name = "first-try", .kind = MutexClass::quorum});

}  // namespace
