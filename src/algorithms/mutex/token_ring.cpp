#include "token_ring.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<TokenRing>({
    .name = "token-ring",
    .kind = MutexClass::token,
    .credit = "Le Lann 1977",
    .restless = true,
    .messages_low = "unbounded",
    .messages_high = "1",
    .sync_delay = "T",
    .predict = TokenRing::predict,
});

}  // namespace
}  // namespace dmebench
