// The lock that MPI itself offers: an exclusive lock on site 0's part of a window.
#include "dmebench/mutex.hpp"

namespace dmebench {
namespace {

struct MpiWinLock {
  using Site = Protocol<>;

  static void request(Site& site) {
    site.memory().lock(0);
    site.enter();
  }
  static void release(Site& site) { site.memory().unlock(0); }
};

const bool kRegistered = register_mutex<MpiWinLock>({
    .name = "mpi-win-lock",
    .kind = MutexClass::one_sided,
    .group = MutexGroup::one_sided,
    .credit = "MPI-2",
    .messages_low = "-",
    .messages_high = "-",
    .sync_delay = "-",
});

}  // namespace
}  // namespace dmebench
