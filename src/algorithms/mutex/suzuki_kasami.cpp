#include "suzuki_kasami.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<SuzukiKasami<>>({
    .name = "suzuki-kasami",
    .kind = MutexClass::token,
    .credit = "Suzuki and Kasami 1985",
    .messages_low = "N or 0",
    .messages_high = "N",
    .sync_delay = "T",
    .predict = SuzukiKasami<>::predict,
});

}  // namespace
}  // namespace dmebench
