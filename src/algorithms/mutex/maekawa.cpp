#include "maekawa.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<Maekawa<MaekawaRules>>({
    .name = "maekawa",
    .kind = MutexClass::quorum,
    .credit = "Maekawa 1985, Sanders 1987",
    .needs_fifo = true,
    .needs_quorums = true,
    .messages_low = "3(K-1)",
    .messages_high = "about 4(K-1)",
    .sync_delay = "T to 2T",
    .predict = Maekawa<MaekawaRules>::predict,
});

}  // namespace
}  // namespace dmebench
