#pragma once

#include <cstdint>
#include <span>

#include "dmebench/types.hpp"

namespace dmebench {

/// An MPI window, for the one-sided baselines. Every site has a few words, which are 0 when a run starts.
/// Each call completes before it returns.
class RemoteMemory : Pinned {
 public:
  using Word = std::int32_t;
  static constexpr int kWords = 16;

  virtual ~RemoteMemory() = default;

  // An algorithm either takes MPI's exclusive lock on site 0, or opens every site's words for the whole run.
  virtual void lock(SiteId site) = 0;
  virtual void unlock(SiteId site) = 0;
  virtual void open_all() = 0;

  // Atomic. Each returns the word's old value.
  virtual Word load(SiteId site, int word) = 0;
  virtual Word exchange(SiteId site, int word, Word value) = 0;
  virtual Word compare_exchange(SiteId site, int word, Word expected, Word value) = 0;
  /// Call it between tries while waiting.
  virtual void pause() = 0;

  // The data that the lock protects, at site 0. Only the harness uses it.
  virtual void read_protected(std::span<std::byte> data) = 0;
  virtual void write_protected(Bytes data) = 0;
};

}  // namespace dmebench
