#include "centralized.hpp"

namespace dmebench {
namespace {

const bool kRegistered = register_mutex<Centralized>({
    .name = "centralized",
    .kind = MutexClass::centralized,
    .credit = "folklore",
    .messages_low = "3",
    .messages_high = "3",
    .sync_delay = "2T",
    .predict = Centralized::predict,
});

}  // namespace
}  // namespace dmebench
