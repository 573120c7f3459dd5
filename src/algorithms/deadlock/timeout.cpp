// Aborts whoever has waited for one period, deadlocked or not.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct Timeout {
  using Site = DeadlockProtocol<>;

  /// The limit grows by a period with each restart, so that a victim comes to outwait its rivals.
  static void on_wait(Site& site, const Transaction& own) { site.remind(own.waiter, 1 + own.restarts); }
  static void on_reminder(Site& site, const Wait& waiter) { site.abort(waiter); }
};

const bool kRegistered = register_deadlock<Timeout>({
    .name = "timeout",
    .kind = DeadlockClass::baseline,
    .credit = "folklore",
    .messages = "none",
    .handles_or = true,
});

}  // namespace
}  // namespace dmebench
