// Every transaction takes its locks one at a time, in rising order, and each in the strongest mode that it will need.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

LockSteps in_rising_order(const LockSteps& steps) {
  LockSteps singles;
  for (const Claim& claim : strongest_claims(steps)) singles.push_back({claim});
  std::ranges::sort(singles, {}, [](const LockStep& step) { return step.front().resource; });
  return singles;
}

const bool kRegistered = register_deadlock<NoHandlers>({
    .name = "ordered",
    .kind = DeadlockClass::prevention,
    .credit = "Havender 1968",
    .messages = "none",
    .arrange = in_rising_order,
});

}  // namespace
}  // namespace dmebench
