// An older requester aborts the younger ones in its way, and a younger one waits.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct WoundWait {
  using Site = DeadlockProtocol<>;

  static void on_conflict(Site& site, const Attempt& requester, const std::vector<Attempt>& rivals) {
    for (const Attempt& rival : rivals) {
      if (rival.birth > requester.birth) site.preempt(rival);
    }
  }
};

const bool kRegistered = register_deadlock<WoundWait>({
    .name = "wound-wait",
    .kind = DeadlockClass::prevention,
    .credit = "Rosenkrantz, Stearns and Lewis 1978",
    .messages = "1 for each wound",
});

}  // namespace
}  // namespace dmebench
