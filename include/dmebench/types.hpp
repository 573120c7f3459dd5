#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

namespace dmebench {

/// Sites are numbered from 0.
using SiteId = std::int32_t;
using Duration = std::chrono::nanoseconds;
using Bytes = std::span<const std::byte>;

/// The base of a class that others hold by its address, and so is never copied.
class Pinned {
 public:
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

/// A request's priority: the smaller stamp goes first, and the site breaks ties.
struct Stamp {
  std::uint64_t time = 0;
  SiteId site = 0;

  friend auto operator<=>(const Stamp&, const Stamp&) = default;
};

}  // namespace dmebench
