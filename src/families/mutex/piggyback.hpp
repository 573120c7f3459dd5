#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "dmebench/messages.hpp"

namespace dmebench::mutex {

enum class Phase : std::uint8_t { warming, measuring, stopping, over };

/// What a site knows of the latest exit. It rides at the front of every protocol message and on nothing else, so
/// under a safe algorithm each entrant holds the piggyback of the exit just before its own.
struct Piggyback {
  static constexpr std::uint16_t kTooManyHops = std::numeric_limits<std::uint16_t>::max();

  static constexpr int kPlaceBits = 36;

  /// The highest entry number known to be finished: a generation of the lock in the high bits, and a place in it.
  std::uint64_t number = 0;
  Duration exit_time{};
  /// When the latest of the requests served so far was made.
  Duration latest_request{};
  /// The requesters that have passed the present phase.
  std::uint32_t requesters_passed = 0;
  /// The fewest messages on a causal path from that exit.
  std::uint16_t hops = 0;
  Phase phase = Phase::warming;
  /// Of the message that carries it. It fills what would be padding.
  MessageType type = 0;

  static std::uint32_t generation_of(std::uint64_t number) { return static_cast<std::uint32_t>(number >> kPlaceBits); }
  static std::uint64_t place_of(std::uint64_t number) { return number & ((std::uint64_t{1} << kPlaceBits) - 1); }

  // A message starts with its sender's piggyback. Most tell nothing new, so only what is needed is read.
  static MessageType type_in(Bytes message) { return field_in<MessageType>(message, offsetof(Piggyback, type)); }
  [[nodiscard]] bool is_of_older_generation_than(Bytes message) const {
    return generation_of(number) < generation_of(field_in<std::uint64_t>(message, offsetof(Piggyback, number)));
  }
  void learn(Bytes message) {
    const auto heard = field_in<std::uint64_t>(message, offsetof(Piggyback, number));
    if (heard < number) return;
    const auto hops_to_there = field_in<std::uint16_t>(message, offsetof(Piggyback, hops));
    const auto hops_to_here = static_cast<std::uint16_t>(hops_to_there + (hops_to_there == kTooManyHops ? 0 : 1));
    if (heard > number) {
      std::memcpy(this, message.data(), sizeof *this);
      hops = hops_to_here;
    } else {
      hops = std::min(hops, hops_to_here);
    }
  }
  void write(std::byte* message, MessageType message_type) const {
    std::memcpy(message, this, sizeof *this);
    message[offsetof(Piggyback, type)] = std::byte{message_type};
  }

  template <class T>
  static T field_in(Bytes message, std::size_t offset) {
    T field;
    std::memcpy(&field, message.data() + offset, sizeof field);
    return field;
  }
};

}  // namespace dmebench::mutex
