// Broadcast a numbered request. The token records what has been served, and carries the queue.
#pragma once

#include "dmebench/mutex.hpp"

namespace dmebench {

/// `kTestsStaleness` is a parameter so that the tests can show what goes wrong without that test.
template <bool kTestsStaleness = true>
struct SuzukiKasami {
  struct Request {
    std::uint32_t number;
  };
  struct Token {
    std::vector<std::uint32_t> served;  // LN
    SiteQueue queue;
  };
  using Site = Protocol<Request, Token>;

  std::vector<std::uint32_t> requested;  // RN
  bool holding = false;
  bool executing = false;
  Token token;  // empty unless holding

  void init(const Site& site) {
    requested.resize(site.count());
    holding = site.self() == site.setup().token_site;
    if (holding) token.served.resize(site.count());
  }

  void request(Site& site) {
    if (holding) enter(site);
    else site.broadcast(Request{++requested[site.self()]});
  }
  void on(Site& site, SiteId from, Request request) {
    requested[from] = std::max(requested[from], request.number);
    if (holding && !executing && (!kTestsStaleness || outstanding(from))) pass(site, from);
  }
  void on(Site& site, SiteId /*from*/, Token& arrived) {
    std::swap(token, arrived);
    holding = true;
    enter(site);
  }
  void release(Site& site) {
    executing = false;
    token.served[site.self()] = requested[site.self()];
    // Counting a queued request as served for the length of the scan keeps it from being queued twice.
    for (const SiteId queued : token.queue) ++token.served[queued];
    for (SiteId peer = 0; peer < site.count(); ++peer) {
      if (!outstanding(peer)) continue;
      token.queue.push_back(peer);
      ++token.served[peer];
    }
    for (const SiteId queued : token.queue) --token.served[queued];
    if (!token.queue.empty()) pass(site, token.queue.pop_front());
  }

  [[nodiscard]] bool outstanding(SiteId peer) const { return requested[peer] == token.served[peer] + 1; }
  void enter(Site& site) {
    executing = true;
    site.enter();
  }
  void pass(Site& site, SiteId to) {
    site.send(to, token);
    holding = false;
    token.served.clear();
    token.queue.clear();
  }

  static Awaited awaiting(const Site& /*site*/) { return {"Token", {}}; }

  /// N for each hand-off, and nothing when the holder asks again.
  static Prediction predict(const Demand& demand) {
    if (demand.load == LoadKind::high && demand.requesters.size() > 1) return demand.sites();
    return demand.sites() * (demand.askers() - 1) / demand.askers();
  }
};

}  // namespace dmebench
