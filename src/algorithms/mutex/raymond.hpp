// Requests travel along a fixed tree towards the token, and the token comes back the same way.
#pragma once

#include "dmebench/mutex.hpp"

namespace dmebench {

/// `kAsksAgain` is a parameter so that the tests can show what goes wrong if a site gives the token away
/// without asking for it back.
template <bool kAsksAgain = true>
struct Raymond {
  struct Request {};
  struct Token {};
  using Site = Protocol<Request, Token>;

  SiteId holder = 0;  // this site, or its neighbour on the way to the token
  bool executing = false;
  bool asked = false;
  SiteQueue queue;

  void init(const Site& site) { holder = site.setup().toward_token[site.self()]; }

  void request(Site& site) { on(site, site.self(), Request{}); }
  void on(Site& site, SiteId from, Request /*request*/) {
    queue.push_back(from);
    advance(site);
  }
  void on(Site& site, SiteId /*from*/, Token /*token*/) {
    holder = site.self();
    advance(site);
  }
  void release(Site& site) {
    executing = false;
    advance(site);
  }

  void advance(Site& site) {
    if (holder == site.self() && !executing && !queue.empty()) {
      holder = queue.pop_front();
      asked = false;
      executing = holder == site.self();
      if (executing) site.enter();
      else site.send(holder, Token{});
      if (!kAsksAgain) return;
    }
    if (holder != site.self() && !queue.empty() && !asked) {
      site.send(holder, Request{});
      asked = true;
    }
  }

  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const { return {"Token", {holder}}; }
};

}  // namespace dmebench
