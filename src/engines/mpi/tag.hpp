#pragma once

#include <cstdint>

namespace dmebench {

/// An MPI tag's low bits. Only the first two are an algorithm's messages.
enum class Tag : std::uint8_t {
  protocol = 1,
  background,
  signal,
  // From the director.
  synchronise,
  prepare,
  go,
  poll,
  quiet_signal,
  collect,
  quit,
  // To the director.
  ready,
  signal_when_quiet,
  finish,
  failure,
  counts,
  findings,
  /// Says that the next message is too large for a posted receive, and comes on its own communicator.
  announcement,
};

}  // namespace dmebench
