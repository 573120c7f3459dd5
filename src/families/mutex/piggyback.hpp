#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "dmebench/messages.hpp"
#include "results/steady_state.hpp"

namespace dmebench::mutex {

/// How far a run has come. Each batch of its window is a phase.
using Phase = std::uint8_t;
/// Until every requester has entered once, at high load.
inline constexpr Phase kStarting = 0;
inline constexpr Phase kWarmingUp = 1;
inline constexpr Phase kFirstBatch = 2;
inline constexpr Phase kStopping = kFirstBatch + kBatches;
inline constexpr Phase kOver = kStopping + 1;

inline bool in_window(Phase phase) { return phase >= kFirstBatch && phase < kStopping; }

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
  /// The exits that are left in the present phase, at high load.
  std::uint32_t exits_left = 0;
  /// The fewest messages on a causal path from that exit.
  std::uint16_t hops = 0;
  /// The latest that the site has heard of, which says what batch its messages count in.
  Phase phase = kStarting;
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
    const Phase latest_phase = phase = std::max(phase, field_in<Phase>(message, offsetof(Piggyback, phase)));
    if (heard < number) return;
    const auto hops_to_there = field_in<std::uint16_t>(message, offsetof(Piggyback, hops));
    const auto hops_to_here = static_cast<std::uint16_t>(hops_to_there + (hops_to_there == kTooManyHops ? 0 : 1));
    if (heard > number) {
      std::memcpy(this, message.data(), sizeof *this);
      hops = hops_to_here;
      phase = latest_phase;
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
