#include "lamport.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<Lamport<Replies::always>>({
    .name = "lamport",
    .kind = MutexClass::permission,
    .credit = "Lamport 1978",
    .needs_fifo = true,
    .messages_low = "3(N-1)",
    .messages_high = "3(N-1)",
    .sync_delay = "T",
    .predict = [](const Demand& demand) -> Prediction { return 3 * (demand.sites() - 1); },
});

}  // namespace
}  // namespace dmebench
