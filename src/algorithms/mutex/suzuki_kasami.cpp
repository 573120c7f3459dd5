#include "suzuki_kasami.hpp"

#include "recovering.hpp"

namespace dmebench {
namespace {

const MutexInfo kInfo{
    .name = "suzuki-kasami",
    .kind = MutexClass::token,
    .credit = "Suzuki and Kasami 1985",
    .messages_low = "N or 0",
    .messages_high = "N",
    .sync_delay = "T",
    .predict = SuzukiKasami<>::predict,
};
const bool kRegistered = register_mutex<SuzukiKasami<>>(kInfo);
// The lowest live site starts a new token, and the waiting sites rebuild its queue by asking again.
const bool kRecoveringFormRegistered = register_recovering<SuzukiKasami<>>(kInfo);

}  // namespace
}  // namespace dmebench
