#include "ricart_agrawala.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<RicartAgrawala>({
    .name = "ricart-agrawala",
    .kind = MutexClass::permission,
    .credit = "Ricart and Agrawala 1981",
    .messages_low = "2(N-1)",
    .messages_high = "2(N-1)",
    .sync_delay = "T",
    .predict = RicartAgrawala::predict,
});

}  // namespace
}  // namespace dmebench
