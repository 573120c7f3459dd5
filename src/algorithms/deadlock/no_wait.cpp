// A requester that would have to wait aborts instead.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct NoWait {
  using Site = DeadlockProtocol<>;

  static void on_conflict(Site& site, const Attempt& requester, const std::vector<Attempt>& /*rivals*/) {
    site.preempt(requester);
  }
};

const bool kRegistered = register_deadlock<NoWait>({
    .name = "no-wait",
    .kind = DeadlockClass::prevention,
    .credit = "folklore",
    .messages = "1 for each refusal",
});

}  // namespace
}  // namespace dmebench
