// Mutex algorithms with one planted fault each. The harness and the checker must catch them all.
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "algorithms/mutex/maekawa.hpp"
#include "algorithms/mutex/raymond.hpp"
#include "algorithms/mutex/suzuki_kasami.hpp"
#include "dmebench/mutex.hpp"

namespace dmebench {
namespace {

enum class Fault : std::uint8_t { no_tie_break, dropped_reply, throws, bad_site, dawdles, never_returns, crashes };

template <Fault kFault>
struct FaultyPermissions {
  struct Request {
    std::uint64_t time;
  };
  struct Reply {};
  using Site = Protocol<Request, Reply>;

  std::uint64_t clock = 0;
  std::optional<Stamp> claim;
  SiteSet awaited;
  SiteSet deferred;

  void request(Site& site) {
    claim = {++clock, site.self()};
    awaited.assign_others(site.count(), site.self());
    site.broadcast(Request{clock});
    if (awaited.empty()) site.enter();
  }
  void on(Site& site, SiteId from, Request theirs) {
    if (kFault == Fault::throws && site.self() == 1) throw std::runtime_error("planted exception");
    if (kFault == Fault::crashes && site.self() == 1) std::abort();
    if (kFault == Fault::dawdles) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (kFault == Fault::never_returns) {
      std::fputs("stuck\n", stderr);
      std::this_thread::sleep_for(std::chrono::hours(1));
    }
    clock = std::max(clock, theirs.time);
    const SiteId rival = kFault == Fault::no_tie_break ? site.self() : from;
    if (claim && *claim < Stamp{theirs.time, rival}) deferred.insert(from);
    else site.send(kFault == Fault::bad_site ? site.count() : from, Reply{});
  }
  void on(Site& site, SiteId from, Reply /*reply*/) {
    awaited.erase(from);
    if (awaited.empty()) site.enter();
  }
  void release(Site& site) {
    claim.reset();
    if (kFault == Fault::dropped_reply) deferred.erase(site.count() - 1);
    deferred.for_each([&](SiteId peer) { site.send(peer, Reply{}); });
    deferred.clear();
  }
  [[nodiscard]] Awaited awaiting(const Site& /*site*/) const { return {"Reply", awaited.members()}; }
};

template <SiteId kTokens>
struct Ring {
  struct Token {};
  using Site = Protocol<Token>;

  bool waiting = false;

  void start(Site& site) {
    if (site.self() < kTokens) on(site, site.self(), Token{});
  }
  void request(Site& /*site*/) { waiting = true; }
  void on(Site& site, SiteId /*from*/, Token /*token*/) {
    if (std::exchange(waiting, false)) site.enter();
    else release(site);
  }
  static void release(Site& site) { site.send((site.self() + 1) % site.count(), Token{}); }
};

/// It opens the window, and takes no lock.
struct NoLock {
  using Site = Protocol<>;

  static void init(const Site& site) { site.memory().open_all(); }
  static void request(Site& site) { site.enter(); }
  static void release(Site& /*site*/) {}
};

/// The coordinator serves the lowest site first, so the highest starves.
struct Favouring {
  struct Request {};
  struct Grant {};
  struct Release {};
  using Site = Protocol<Request, Grant, Release>;

  SiteSet waiting;
  bool held = false;

  static void request(Site& site) { site.send(0, Request{}); }
  void on(Site& site, SiteId from, Request /*request*/) {
    waiting.insert(from);
    if (!held) on(site, from, Release{});
  }
  static void on(Site& site, SiteId /*from*/, Grant /*grant*/) { site.enter(); }
  static void release(Site& site) { site.send(0, Release{}); }
  void on(Site& site, SiteId /*from*/, Release /*release*/) {
    held = !waiting.empty();
    if (!held) return;
    const SiteId lowest = waiting.members().front();
    waiting.erase(lowest);
    site.send(lowest, Grant{});
  }
};

struct SilentDisplacement : MaekawaRules {
  static constexpr bool kFailsDisplaced = false;
};

template <class Algorithm>
bool plant(MutexInfo info) {
  info.group = MutexGroup::flawed;
  info.flaw = "a test's planted fault";
  return register_mutex<Algorithm>(std::move(info));
}

const std::array kRegistered{
    plant<FaultyPermissions<Fault::no_tie_break>>({.name = "no-tie-break"}),
    plant<FaultyPermissions<Fault::dropped_reply>>({.name = "dropped-reply"}),
    plant<FaultyPermissions<Fault::throws>>({.name = "throws"}),
    plant<FaultyPermissions<Fault::bad_site>>({.name = "bad-site"}),
    plant<FaultyPermissions<Fault::dawdles>>({.name = "dawdles"}),
    plant<FaultyPermissions<Fault::never_returns>>({.name = "never-returns"}),
    plant<FaultyPermissions<Fault::crashes>>({.name = "crashes"}),
    plant<Ring<1>>({.name = "undeclared-ring", .kind = MutexClass::token}),
    plant<Ring<2>>({.name = "two-tokens", .kind = MutexClass::token, .restless = true}),
    plant<Maekawa<SilentDisplacement>>({.name = "maekawa-no-failed", .needs_fifo = true, .needs_quorums = true}),
    plant<Favouring>({.name = "favouring", .kind = MutexClass::centralized}),
    plant<NoLock>({.name = "no-lock", .kind = MutexClass::one_sided}),
    plant<Raymond<false>>({.name = "raymond-asks-once", .needs_tree = true}),
    plant<SuzukiKasami<false>>({.name = "suzuki-kasami-stale"}),
};

}  // namespace
}  // namespace dmebench
