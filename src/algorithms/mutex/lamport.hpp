// Every site keeps a copy of one queue of requests, in timestamp order.
#pragma once

#include "dmebench/mutex.hpp"

namespace dmebench {

enum class Replies : std::uint8_t { always, unless_own_is_later, only_when_idle };

template <Replies kReplies>
struct Lamport {
  struct Request {
    std::uint64_t time;
  };
  struct Reply {
    std::uint64_t time;
  };
  struct Release {
    std::uint64_t time;
  };
  using Site = Protocol<Request, Reply, Release>;

  std::uint64_t clock = 0;
  std::optional<Stamp> claim;  // from request() until release()
  bool waiting = false;
  std::vector<Stamp> queue;
  SiteSet unheard;  // sites that have sent nothing stamped later than the claim

  void init(const Site& site) { clock = site.setup().clock_of(site.self()); }

  void request(Site& site) {
    claim = {++clock, site.self()};
    waiting = true;
    enqueue(*claim);
    unheard.assign_others(site.count(), site.self());
    site.broadcast(Request{clock});
    enter_if_first(site);
  }
  void on(Site& site, SiteId from, Request theirs) {
    enqueue({theirs.time, from});
    hear(site, {theirs.time, from});
    if (owes_reply({theirs.time, from})) site.send(from, Reply{++clock});
  }
  void on(Site& site, SiteId from, Reply reply) { hear(site, {reply.time, from}); }
  void on(Site& site, SiteId from, Release theirs) {
    dequeue(from);
    hear(site, {theirs.time, from});
  }
  void release(Site& site) {
    claim.reset();
    dequeue(site.self());
    site.broadcast(Release{++clock});
  }

  /// A later Request of this site's is already on its way, and any claim will end in a Release. Either can serve.
  [[nodiscard]] bool owes_reply(Stamp theirs) const {
    if (kReplies == Replies::always || !claim) return true;
    return kReplies == Replies::unless_own_is_later && *claim < theirs;
  }
  void hear(Site& site, Stamp sent) {
    clock = std::max(clock, sent.time);
    if (claim && *claim < sent) unheard.erase(sent.site);
    enter_if_first(site);
  }
  void enter_if_first(Site& site) {
    if (!waiting || !unheard.empty() || queue.front() != claim) return;
    waiting = false;
    site.enter();
  }
  void enqueue(Stamp request) { queue.insert(std::ranges::upper_bound(queue, request), request); }
  void dequeue(SiteId owner) {
    const auto entry = std::ranges::find(queue, owner, &Stamp::site);
    if (entry != queue.end()) queue.erase(entry);
  }

  [[nodiscard]] std::optional<Stamp> stamp() const { return claim; }
  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const {
    if (!unheard.empty()) return {"Reply", unheard.members()};
    return {"Release", {queue.front().site}};
  }
};

}  // namespace dmebench
