// A queue lock on one-sided atomics. Site 0 holds the tail, and each waiter spins on a word of its own.
#include "dmebench/mutex.hpp"

namespace dmebench {
namespace {

struct RmaMcs {
  using Site = Protocol<>;
  // A word that names a site holds its number plus one, so that 0 is nobody.
  static constexpr int kTail = 0;
  static constexpr int kNext = 1;
  static constexpr int kGranted = 2;

  static void init(const Site& site) { site.memory().open_all(); }

  static void request(Site& site) {
    RemoteMemory& memory = site.memory();
    if (const SiteId predecessor = memory.exchange(0, kTail, site.self() + 1); predecessor != 0) {
      memory.exchange(predecessor - 1, kNext, site.self() + 1);
      take(site, kGranted);
    }
    site.enter();
  }

  static void release(Site& site) {
    RemoteMemory& memory = site.memory();
    const SiteId self = site.self() + 1;
    if (memory.load(site.self(), kNext) == 0 && memory.compare_exchange(0, kTail, self, 0) == self) return;
    memory.exchange(take(site, kNext) - 1, kGranted, 1);
  }

  /// Waits for one of this site's own words to be set, and clears it.
  static RemoteMemory::Word take(Site& site, int word) {
    while (site.memory().load(site.self(), word) == 0) site.memory().pause();
    return site.memory().exchange(site.self(), word, 0);
  }
};

const bool kRegistered = register_mutex<RmaMcs>({
    .name = "rma-mcs",
    .kind = MutexClass::one_sided,
    .group = MutexGroup::one_sided,
    .credit = "Mellor-Crummey and Scott 1991",
    .messages_low = "-",
    .messages_high = "-",
    .sync_delay = "-",
});

}  // namespace
}  // namespace dmebench
