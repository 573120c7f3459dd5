// The waiting sites ask again, and only the live ones.
#include "recovering.hpp"
#include "ricart_agrawala.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_recovering<RicartAgrawala>({
    .name = "ricart-agrawala-ft",
    .kind = MutexClass::permission,
    .messages_low = "2(N-1)",
    .messages_high = "2(N-1)",
    .sync_delay = "T",
    .predict = RicartAgrawala::predict,
});

}  // namespace
}  // namespace dmebench
