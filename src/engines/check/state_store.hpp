#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/random.hpp"

namespace dmebench::check {

using StateId = std::uint32_t;

/// A set of states of one width, numbered in the order of insertion. A hash only says where to look: two states
/// are the same only if every word is. Unlike a library's set, it lets the search fetch slots ahead of their use.
class StateStore {
 public:
  using State = std::span<const std::uint32_t>;
  /// A slot has 32 bits of hash, so there can be no more than 2^32 slots, of which half are used.
  static constexpr std::size_t kCapacity = 2'000'000'000;

  explicit StateStore(std::size_t width) : width_(width) {
    Random random{1};
    while (weights_.size() < width) weights_.push_back(random.next());
  }

  [[nodiscard]] StateId size() const { return size_; }
  /// Stays valid as the store grows.
  [[nodiscard]] State operator[](StateId id) const {
    return {chunks_[id / kChunk].data() + (id % kChunk * width_), width_};
  }

  /// A weighted sum, since its products need not wait for each other.
  [[nodiscard]] std::uint32_t hash(State state) const {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < width_; ++index) sum += state[index] * weights_[index];
    return static_cast<std::uint32_t>(((sum ^ (sum >> 32)) * 0x9E3779B97F4A7C15) >> 32);
  }

  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  /// The state's number, and whether it is new.
  std::pair<StateId, bool> insert(State state, std::uint32_t hash) {
    std::size_t index = home(hash);
    for (; slots_[index].id != kEmpty; index = after(index)) {
      const Slot slot = slots_[index];
      if (slot.hash == hash && std::ranges::equal((*this)[slot.id], state)) return {slot.id, false};
    }
    if (size_ % kChunk == 0) chunks_.emplace_back().reserve(kChunk * width_);
    chunks_.back().insert(chunks_.back().end(), state.begin(), state.end());
    slots_[index] = {hash, size_};
    if (++size_ > slots_.size() / 2) grow();
    return {size_ - 1, true};
  }

  /// Shortly before the table doubles, this counts the new one too.
  [[nodiscard]] std::size_t bytes() const {
    const std::size_t tables = size_ + kChunk > slots_.size() / 2 ? 3 : 1;
    return (size_ * width_ * sizeof(std::uint32_t)) + (tables * slots_.size() * sizeof(Slot));
  }

 private:
  static constexpr std::size_t kChunk = 1 << 14;
  static constexpr StateId kEmpty = ~StateId{0};

  struct Slot {
    std::uint32_t hash = 0;
    StateId id = kEmpty;
  };

  [[nodiscard]] std::size_t home(std::uint32_t hash) const { return (hash * slots_.size()) >> 32; }
  [[nodiscard]] std::size_t after(std::size_t index) const { return (index + 1) & (slots_.size() - 1); }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot slot : old) {
      if (slot.id == kEmpty) continue;
      std::size_t index = home(slot.hash);
      while (slots_[index].id != kEmpty) index = after(index);
      slots_[index] = slot;
    }
  }

  std::size_t width_;
  std::vector<std::uint64_t> weights_;
  StateId size_ = 0;
  std::vector<std::vector<std::uint32_t>> chunks_;
  std::vector<Slot> slots_ = std::vector<Slot>(1 << 10);
};

}  // namespace dmebench::check
