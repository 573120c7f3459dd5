// The harness's own messages, between site 0 and the other ranks.
#pragma once

#include <cstdint>

#include "base/histogram.hpp"
#include "engines/mpi/clock_model.hpp"
#include "experiment/experiment.hpp"

namespace dmebench::mpi {

struct Prepare {
  std::uint64_t point = 0;
  int repetition = 0;
  std::uint64_t length = 0;
  ClockModel clock;
};

struct QuietSignal {
  SiteId to = 0;
  std::uint64_t value = 0;
};

enum class Stage : std::uint8_t {
  running,
  /// Alarms are off, and protocol messages are still delivered.
  draining,
  /// Messages are received and thrown away.
  discarding,
};

/// The answer to a poll. Each channel has a random weight, which a send adds to a balance and a receipt takes away.
/// The sites' balances sum to zero only if every channel is empty (Mattern's vector counters, hashed to one word).
struct Counts {
  std::uint64_t protocol_balance = 0;
  std::uint64_t other_balance = 0;
  Progress progress;
  bool interrupted = false;
  /// From the end of a message's added delay to its delivery.
  Mean lateness;

  std::uint64_t& balance(Traffic traffic) { return traffic == Traffic::protocol ? protocol_balance : other_balance; }
};

}  // namespace dmebench::mpi
