// Every site has one vote, and a site enters when it holds most of them. Votes are collected one at a time, in
// the order of the sites, so no two candidates can each hold a vote that the other needs.
#include <dmebench/mutex.hpp>

namespace {

using namespace dmebench;

struct InOrder {
  struct Request {};
  struct Vote {};
  struct Release {};
  using Site = Protocol<Request, Vote, Release>;

  SiteId votes = 0;
  bool voted = false;
  SiteQueue candidates;

  static SiteId majority(const Site& site) { return (site.count() / 2) + 1; }

  static void request(Site& site) { site.send(0, Request{}); }
  void on(Site& site, SiteId /*from*/, Vote /*vote*/) {
    if (++votes == majority(site)) site.enter();
    else site.send(votes, Request{});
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

const bool kRegistered = register_mutex<InOrder>({.name = "in-order", .kind = MutexClass::quorum});

}  // namespace
