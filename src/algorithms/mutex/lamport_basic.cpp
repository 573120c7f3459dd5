// Lamport's algorithm with the saving that is usually taught: no Reply from a site whose own request is later.
#include "lamport.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<Lamport<Replies::unless_own_is_later>>({
    .name = "lamport-basic",
    .kind = MutexClass::permission,
    .group = MutexGroup::by_name,
    .credit = "after Lamport 1978",
    .needs_fifo = true,
    .messages_low = "3(N-1)",
    .messages_high = "3(N-1)",
    .sync_delay = "T",
    // Only requests that cross save a Reply. At high load each is later than all that its site has heard.
    .predict = [](const Demand& demand) -> Prediction { return 3 * (demand.sites() - 1); },
});

}  // namespace
}  // namespace dmebench
