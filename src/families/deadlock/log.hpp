// What sites write down for the oracle. No method sees it.
#pragma once

#include "dmebench/transaction.hpp"

namespace dmebench::deadlock {

struct LogEntry {
  enum class Kind : std::uint8_t {
    // At the resource's site.
    queued,
    granted,
    /// The attempt was pre-empted, and its next one has the lock.
    kept,
    released,
    /// Prevention has sent the order to abort.
    doomed,
    // At the process's home.
    committed,
    aborted,
  };

  Kind kind = Kind::queued;
  LockMode mode = LockMode::exclusive;
  ProcessId process = 0;
  std::uint32_t attempt = 0;
  std::uint32_t wait = 0;
  ResourceId resource = 0;
  /// How many requests make up the wait.
  std::uint32_t of = 0;
  /// The site's Lamport clock, which orders the log.
  std::uint64_t order = 0;
  /// For detection_us alone.
  Duration time{};
};

}  // namespace dmebench::deadlock
