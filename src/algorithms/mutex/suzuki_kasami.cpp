#include "suzuki_kasami.hpp"

namespace dmebench {
namespace {

/// N for each hand-off, and nothing when the holder asks again.
Prediction predict(const Demand& demand) {
  if (demand.load == LoadKind::high && demand.requesters.size() > 1) return demand.sites();
  return demand.sites() * (demand.askers() - 1) / demand.askers();
}

const bool kRegistered = register_mutex<SuzukiKasami<>>({
    .name = "suzuki-kasami",
    .kind = MutexClass::token,
    .credit = "Suzuki and Kasami 1985",
    .messages_low = "N or 0",
    .messages_high = "N",
    .sync_delay = "T",
    .predict = predict,
});

}  // namespace
}  // namespace dmebench
