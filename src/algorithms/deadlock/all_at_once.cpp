// An allocator gives a transaction all of its locks or none, so nobody holds one while waiting for another.
#include "allocator.hpp"

namespace dmebench {
namespace {

LockSteps in_one_step(const LockSteps& steps) { return {strongest_claims(steps)}; }

const bool kRegistered = register_deadlock<Allocator>({
    .name = "all-at-once",
    .kind = DeadlockClass::prevention,
    .credit = "Havender 1968",
    .messages = "3 a transaction",
    .arrange = in_one_step,
});

}  // namespace
}  // namespace dmebench
