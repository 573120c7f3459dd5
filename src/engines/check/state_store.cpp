#include "engines/check/state_store.hpp"

#include <sys/mman.h>

#include <memory>

namespace dmebench {
namespace {

/// Slots are read at random, so with small pages nearly every read misses the TLB. It is only advice.
void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
}

}  // namespace

void StateStore::grow() {
  const std::vector<Slot> old = std::exchange(slots_, {});
  slots_.reserve(2 * old.size());
  prefer_huge_pages(slots_.data(), slots_.capacity() * sizeof(Slot));
  slots_.resize(2 * old.size());
  for (const Slot slot : old) {
    if (slot.id == kEmpty) continue;
    std::size_t index = home(slot.hash);
    while (slots_[index].id != kEmpty) index = after(index);
    slots_[index] = slot;
  }
}

}  // namespace dmebench
