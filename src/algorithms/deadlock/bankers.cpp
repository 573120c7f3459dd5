// Transactions declare their locks in advance, and an allocator admits a step only if all can still finish.
#include "allocator.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_deadlock<Allocator>({
    .name = "bankers",
    .kind = DeadlockClass::avoidance,
    .credit = "Dijkstra 1965",
    .messages = "2 a step and 1 a transaction",
});

}  // namespace
}  // namespace dmebench
