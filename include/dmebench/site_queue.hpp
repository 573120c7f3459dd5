#pragma once

#include <cstddef>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench {

/// A first-in, first-out queue of sites. Unlike std::deque, it stops allocating once it has grown.
class SiteQueue {
 public:
  using value_type = SiteId;

  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t size() const { return sites_.size() - head_; }
  [[nodiscard]] auto begin() const { return sites_.begin() + static_cast<std::ptrdiff_t>(head_); }
  [[nodiscard]] auto end() const { return sites_.end(); }

  void push_back(SiteId site) { sites_.push_back(site); }

  SiteId pop_front() {
    const SiteId first = sites_.at(head_++);
    if (head_ >= size()) {
      sites_.erase(sites_.cbegin(), begin());
      head_ = 0;
    }
    return first;
  }

  void clear() {
    sites_.clear();
    head_ = 0;
  }

 private:
  std::vector<SiteId> sites_;
  std::size_t head_ = 0;
};

}  // namespace dmebench
