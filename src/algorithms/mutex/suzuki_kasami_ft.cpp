// The lowest live site starts a new token, and the waiting sites rebuild its queue by asking again.
#include "recovering.hpp"
#include "suzuki_kasami.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_recovering<SuzukiKasami<>>({
    .name = "suzuki-kasami-ft",
    .kind = MutexClass::token,
    .messages_low = "N or 0",
    .messages_high = "N",
    .sync_delay = "T",
    .predict = SuzukiKasami<>::predict,
});

}  // namespace
}  // namespace dmebench
