// Ask only the sites that, by what this site last heard, hold the token or soon will.
#pragma once

#include "dmebench/mutex.hpp"

namespace dmebench {

enum class SinghalForm : std::uint8_t { as_taught, repaired };

template <SinghalForm kForm>
struct Singhal {
  enum class Status : std::uint8_t { none, requesting, executing, holding };
  struct Request {
    std::uint32_t number;
  };
  struct Token {
    std::vector<Status> status;         // TSV
    std::vector<std::uint32_t> number;  // TSN
  };
  using Site = Protocol<Request, Token>;

  std::vector<Status> status;         // SV
  std::vector<std::uint32_t> number;  // SN
  Token token;                        // empty unless executing or holding

  /// A staircase from the token's site: of any two sites, one thinks that the other is requesting.
  void init(const Site& site) {
    status.resize(site.count());
    number.resize(site.count());
    const SiteId first = site.setup().token_site;
    for (SiteId peer = first; peer != site.self(); peer = (peer + 1) % site.count()) status[peer] = Status::requesting;
    if (site.self() != first) return;
    token = {status, number};
    status[first] = Status::holding;
  }

  void request(Site& site) {
    if (status[site.self()] == Status::holding) {
      enter(site);
      return;
    }
    status[site.self()] = Status::requesting;
    ++number[site.self()];
    for (SiteId peer = 0; peer < site.count(); ++peer) {
      if (status[peer] == Status::requesting) ask(site, peer);
    }
  }
  void on(Site& site, SiteId from, Request request) {
    if (request.number <= number[from]) return;
    number[from] = request.number;
    const bool was_asked = std::exchange(status[from], Status::requesting) == Status::requesting;
    if (status[site.self()] == Status::requesting && !was_asked) ask(site, from);
    if (status[site.self()] == Status::holding) {
      token.status[from] = Status::requesting;
      token.number[from] = request.number;
      pass(site, from);
    }
  }
  void on(Site& site, SiteId /*from*/, Token& arrived) {
    std::swap(token, arrived);
    if constexpr (kForm == SinghalForm::repaired) {
      // The merge on exit will make this site discard those sites' old requests, so they must learn of it now.
      for (SiteId peer = 0; peer < site.count(); ++peer) {
        if (status[peer] != Status::requesting && token.number[peer] > number[peer]) ask(site, peer);
      }
    }
    enter(site);
  }
  void release(Site& site) {
    status[site.self()] = token.status[site.self()] = Status::none;
    for (SiteId peer = 0; peer < site.count(); ++peer) {
      if (number[peer] > token.number[peer]) {
        token.status[peer] = status[peer];
        token.number[peer] = number[peer];
      } else {
        status[peer] = token.status[peer];
        number[peer] = token.number[peer];
      }
    }
    for (SiteId step = 1; step < site.count(); ++step) {
      const SiteId next = (site.self() + step) % site.count();
      if (status[next] != Status::requesting) continue;
      pass(site, next);
      return;
    }
    status[site.self()] = Status::holding;
  }

  void ask(Site& site, SiteId peer) {
    if (peer != site.self()) site.send(peer, Request{number[site.self()]});
  }
  void enter(Site& site) {
    status[site.self()] = Status::executing;
    site.enter();
  }
  void pass(Site& site, SiteId to) {
    site.send(to, token);
    status[site.self()] = Status::none;
    token.status.clear();
    token.number.clear();
  }

  static Awaited awaiting(const Site& /*site*/) { return {"Token", {}}; }

  /// At low load a site asks those that have entered since it did, which is half of the others.
  static Prediction predict(const Demand& demand) {
    if (demand.setup.sites == 1) return 0;
    if (!demand.everyone_asks()) return std::nullopt;
    if (demand.load == LoadKind::high) return demand.sites();
    return ((demand.sites() - 1) / 2) + ((demand.sites() - 1) / demand.sites());
  }
};

}  // namespace dmebench
