// The lowest live site becomes the coordinator, and the waiting sites rebuild its queue by asking again.
#include "centralized.hpp"
#include "recovering.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_recovering<Centralized>({
    .name = "centralized-ft",
    .kind = MutexClass::centralized,
    .messages_low = "3",
    .messages_high = "3",
    .sync_delay = "2T",
    .predict = Centralized::predict,
});

}  // namespace
}  // namespace dmebench
