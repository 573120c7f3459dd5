#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace dmebench::mpi {

/// Only the first two are an algorithm's messages.
enum class Tag : std::uint8_t {
  protocol = 1,
  background,
  signal,
  // From site 0.
  synchronise,
  prepare,
  go,
  poll,
  quiet_signal,
  collect,
  /// No site needs this one's window any more.
  rest,
  quit,
  // To site 0.
  ready,
  signal_when_quiet,
  finish,
  failure,
  counts,
  findings,
  /// Says that the next message is too large for a posted receive, and comes on its own communicator.
  announcement,
};

/// What a message's MPI tag says, in the 15 bits that every MPI allows.
struct WireTag {
  static constexpr int kRungBit = 5;
  static constexpr int kSizeShift = 6;
  /// Stands for this size or more. Asking MPI for the size costs a tenth as much as the whole receive.
  static constexpr std::size_t kLong = 511;

  int bits;

  static WireTag of(Tag tag, bool rung, std::size_t size) {
    return {static_cast<int>(tag) | (static_cast<int>(rung) << kRungBit) |
            static_cast<int>(std::min(size, kLong) << kSizeShift)};
  }
  [[nodiscard]] Tag tag() const { return static_cast<Tag>(bits & ((1 << kRungBit) - 1)); }
  /// The sender has rung the receiver's doorbell.
  [[nodiscard]] bool rung() const { return ((bits >> kRungBit) & 1) != 0; }
  [[nodiscard]] std::size_t size() const { return bits >> kSizeShift; }
};

}  // namespace dmebench::mpi
