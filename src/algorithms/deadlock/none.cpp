// The ostrich algorithm: a deadlock stays, and the run shows who is in it.
#include "dmebench/deadlock.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_deadlock<NoHandlers>({
    .name = "none",
    .kind = DeadlockClass::baseline,
    .credit = "folklore",
    .messages = "none",
    .handles_or = true,
    .by_name_only = true,
});

}  // namespace
}  // namespace dmebench
