#include "singhal.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<Singhal<SinghalForm::repaired>>({
    .name = "singhal",
    .kind = MutexClass::token,
    .credit = "Singhal 1989, repaired",
    .messages_low = "about N/2",
    .messages_high = "N",
    .sync_delay = "T",
    .predict = Singhal<SinghalForm::repaired>::predict,
});

}  // namespace
}  // namespace dmebench
