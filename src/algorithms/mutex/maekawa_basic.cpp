// Maekawa's algorithm as it is first taught: Request, Grant and Release alone.
#include "maekawa.hpp"

namespace dmebench {
namespace {

struct BasicRules : MaekawaRules {
  static constexpr bool kInquires = false;
};

const bool kRegistered = register_mutex<Maekawa<BasicRules>>({
    .name = "maekawa-basic",
    .kind = MutexClass::quorum,
    .group = MutexGroup::flawed,
    .credit = "after Maekawa 1985",
    .flaw = "it can deadlock",
    .needs_fifo = true,
    .needs_quorums = true,
    .messages_low = "3(K-1)",
    .messages_high = "3(K-1)",
    .sync_delay = "T to 2T",
    .predict = Maekawa<BasicRules>::predict,
});

}  // namespace
}  // namespace dmebench
