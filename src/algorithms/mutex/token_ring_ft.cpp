// The ring closes round the live sites, and the lowest of them starts a new token.
#include "recovering.hpp"
#include "token_ring.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_recovering<TokenRing>({
    .name = "token-ring-ft",
    .kind = MutexClass::token,
    .restless = true,
    .messages_low = "unbounded",
    .messages_high = "1",
    .sync_delay = "T",
    .predict = TokenRing::predict,
});

}  // namespace
}  // namespace dmebench
