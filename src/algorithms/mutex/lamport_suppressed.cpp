// Lamport's algorithm, in which a site that is waiting or in the critical section sends no Reply.
#include "lamport.hpp"

namespace dmebench {
namespace {

/// At high load only the sites that never ask still reply.
Prediction predict(const Demand& demand) {
  const double repliers = demand.load == LoadKind::low ? demand.sites() - 1 : demand.sites() - demand.askers();
  return (2 * (demand.sites() - 1)) + repliers;
}

const bool kRegistered = register_mutex<Lamport<Replies::only_when_idle>>({
    .name = "lamport-suppressed",
    .kind = MutexClass::permission,
    .credit = "after Lamport 1978",
    .needs_fifo = true,
    .messages_low = "3(N-1)",
    .messages_high = "2(N-1)",
    .sync_delay = "T",
    .predict = predict,
});

}  // namespace
}  // namespace dmebench
