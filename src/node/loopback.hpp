#pragma once

#include <stdexcept>

#include "dmebench/messages.hpp"

namespace dmebench::inline node {

/// The messages that a site has sent to itself, oldest first. It stops allocating once it has grown.
class Loopback {
 public:
  [[nodiscard]] bool empty() const { return waiting_.bytes().empty(); }
  void clear() { waiting_.reset(); }

  [[gnu::noinline]] void push(MessageType type, Bytes payload) {
    encode(waiting_, Header{type, static_cast<std::uint32_t>(payload.size())});
    waiting_.append(payload.data(), payload.size());
  }

  /// Calls `deliver(type, payload)`, which may push more, until none is left. A round is the messages that the round
  /// before it led to.
  [[gnu::noinline]] void drain(std::uint64_t most_rounds, auto deliver) {
    constexpr std::size_t kMostBytes = 1 << 30;
    for (std::uint64_t round = 0; !empty(); ++round) {
      if (round == most_rounds || waiting_.bytes().size() > kMostBytes) {
        throw std::logic_error("it sends messages to itself without end");
      }
      std::swap(waiting_, in_hand_);
      clear();
      for (Reader reader(in_hand_.bytes()); !reader.rest().empty();) {
        const auto [type, size] = decode<Header>(reader);
        deliver(type, reader.take(size));
      }
    }
  }

 private:
  struct Header {
    MessageType type;
    std::uint32_t size;
  };

  Writer waiting_;
  Writer in_hand_;
};

}  // namespace dmebench::inline node
