// Singhal's heuristic as it is taught, without the repair.
#include "singhal.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<Singhal<SinghalForm::as_taught>>({
    .name = "singhal-basic",
    .kind = MutexClass::token,
    .group = MutexGroup::flawed,
    .credit = "after Singhal 1989",
    .flaw = "it can lose a request",
    .messages_low = "about N/2",
    .messages_high = "N",
    .sync_delay = "T",
    .predict = Singhal<SinghalForm::as_taught>::predict,
});

}  // namespace
}  // namespace dmebench
