#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench {

/// A set of sites, one bit each. It keeps its storage when emptied, so handlers stop allocating.
class SiteSet {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] SiteId size() const { return size_; }
  [[nodiscard]] bool contains(SiteId site) const {
    return word(site) < words_.size() && (words_[word(site)] & bit(site)) != 0;
  }

  /// Says whether the site was new.
  bool insert(SiteId site) {
    if (contains(site)) return false;
    if (word(site) >= words_.size()) resize(word(site) + 1);
    words_[word(site)] |= bit(site);
    ++size_;
    return true;
  }

  /// Says whether the site was there.
  bool erase(SiteId site) {
    if (!contains(site)) return false;
    words_[word(site)] &= ~bit(site);
    --size_;
    return true;
  }

  void clear() {
    if (size_ != 0) std::ranges::fill(words_, 0);
    size_ = 0;
  }

  /// Becomes every one of `count` sites but `self`.
  void assign_others(SiteId count, SiteId self) {
    if (word(count) + 1 != words_.size()) resize(word(count) + 1);
    std::fill_n(words_.begin(), word(count), ~std::uint64_t{0});
    words_[word(count)] = bit(count) - 1;
    words_[word(self)] &= ~bit(self);
    size_ = count - 1;
  }

  /// Visits the members in rising order. `visit` may erase the member that it is given.
  void for_each(auto visit) const {
    for (std::size_t index = 0; size_ != 0 && index < words_.size(); ++index) {
      for (std::uint64_t rest = words_[index]; rest != 0; rest &= rest - 1) {
        visit((static_cast<SiteId>(index) * kBits) + std::countr_zero(rest));
      }
    }
  }

  [[nodiscard]] std::vector<SiteId> members() const {
    std::vector<SiteId> all;
    for_each([&](SiteId site) { all.push_back(site); });
    return all;
  }

 private:
  static constexpr SiteId kBits = 64;
  static std::size_t word(SiteId site) { return static_cast<std::size_t>(site) / kBits; }
  static std::uint64_t bit(SiteId site) { return std::uint64_t{1} << (static_cast<std::size_t>(site) % kBits); }
  [[gnu::cold, gnu::noinline]] void resize(std::size_t words) { words_.resize(words); }

  std::vector<std::uint64_t> words_;
  SiteId size_ = 0;
};

}  // namespace dmebench
