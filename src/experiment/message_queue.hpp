#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "experiment/experiment.hpp"

namespace dmebench::inline experiment {

/// Messages in flight, by arrival time and then in the order sent. It stops allocating once it has grown.
class MessageQueue {
 public:
  struct Envelope {
    Duration due;
    SiteId from;
    SiteId to;
    Traffic traffic;
  };

  /// The most that one small message costs, allowing for the slack of a growing vector.
  static constexpr double kBytesPerMessage = 3 * 88;

  [[nodiscard]] Duration next_due() const {
    return std::min(in_order_ == 0 ? kNever : ring_[head_].envelope.due,
                    heap_.empty() ? kNever : heap_.front().envelope.due);
  }

  void push(const Envelope& envelope, Bytes body) {
    // With a constant delay every message takes the ring, and the heap is never touched.
    if (in_order_ == 0 || envelope.due >= ring_[wrap(head_ + in_order_ - 1)].envelope.due) {
      if (in_order_ == ring_.size()) grow();
      fill(ring_[wrap(head_ + in_order_++)], envelope, body);
    } else {
      fill(heap_.emplace_back(), envelope, body);
      std::ranges::push_heap(heap_, Later{});
    }
  }

  /// Removes the next message and calls `deliver(envelope, body)`, which may push more.
  void pop(auto deliver) {
    const Item item = take();
    if (item.size <= item.body.size()) {
      deliver(item.envelope, Bytes(item.body.data(), item.size));
      return;
    }
    deliver(item.envelope, Bytes(large_[item.large_index]));
    free_large_.push_back(item.large_index);
  }

 private:
  struct Item {
    Envelope envelope;
    std::uint64_t sequence;
    std::uint32_t size;
    std::uint32_t large_index;
    std::array<std::byte, 48> body;
  };
  struct Later {
    bool operator()(const Item& left, const Item& right) const {
      return std::pair(left.envelope.due, left.sequence) > std::pair(right.envelope.due, right.sequence);
    }
  };

  [[nodiscard]] std::size_t wrap(std::size_t index) const { return index & mask_; }

  void fill(Item& item, const Envelope& envelope, Bytes body) {
    item.envelope = envelope;
    item.sequence = pushed_++;
    item.size = static_cast<std::uint32_t>(body.size());
    if (body.size() <= item.body.size()) {
      std::copy_n(body.data(), body.size(), item.body.data());  // std::ranges::copy would go byte by byte
      return;
    }
    if (free_large_.empty()) {
      free_large_.push_back(static_cast<std::uint32_t>(large_.size()));
      large_.emplace_back();
    }
    item.large_index = free_large_.back();
    free_large_.pop_back();
    large_[item.large_index].assign(body.begin(), body.end());
  }

  Item take() {
    if (in_order_ != 0 && (heap_.empty() || Later{}(heap_.front(), ring_[head_]))) {
      --in_order_;
      return ring_[std::exchange(head_, wrap(head_ + 1))];
    }
    std::ranges::pop_heap(heap_, Later{});
    const Item item = heap_.back();
    heap_.pop_back();
    return item;
  }

  void grow() {
    std::ranges::rotate(ring_, ring_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
    ring_.resize(std::max<std::size_t>(64, 2 * ring_.size()));
    mask_ = ring_.size() - 1;
  }

  std::vector<Item> ring_;
  std::size_t mask_ = 0;
  std::size_t head_ = 0;
  std::size_t in_order_ = 0;
  std::vector<Item> heap_;
  std::vector<std::vector<std::byte>> large_;
  std::vector<std::uint32_t> free_large_;
  std::uint64_t pushed_ = 0;
};

}  // namespace dmebench::inline experiment
