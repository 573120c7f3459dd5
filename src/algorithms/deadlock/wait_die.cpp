// An older requester waits, and a younger one aborts.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

struct WaitDie {
  using Site = DeadlockProtocol<>;

  static void on_conflict(Site& site, const Attempt& requester, const std::vector<Attempt>& rivals) {
    const auto older = [&](const Attempt& rival) { return rival.birth < requester.birth; };
    if (std::ranges::any_of(rivals, older)) site.preempt(requester);
  }
};

const bool kRegistered = register_deadlock<WaitDie>({
    .name = "wait-die",
    .kind = DeadlockClass::prevention,
    .credit = "Rosenkrantz, Stearns and Lewis 1978",
    .messages = "1 for each refusal",
});

}  // namespace
}  // namespace dmebench
