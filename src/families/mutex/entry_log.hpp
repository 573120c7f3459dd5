// The entries of a run in which sites can fail. Its size does not depend on the number of entries.
#pragma once

#include <cstdint>
#include <vector>

#include "experiment/experiment.hpp"

namespace dmebench::mutex {

/// When entries began, in bins that widen as the run goes on.
struct EntryBins {
  struct Bin {
    std::uint64_t entries = 0;
    Duration first = kNever;
    Duration last = Duration::min();

    void merge(const Bin& other);
  };

  Duration width{1000};
  std::vector<Bin> bins;

  void add(Duration time);
  void merge(EntryBins other);
  /// Halves the number of bins.
  void widen();
};

/// One site's entries in one generation of the lock.
struct Tenure {
  SiteId site = 0;
  std::uint32_t generation = 0;
  std::uint64_t entries = 0;
  std::uint64_t highest_number = 0;
  Duration first_entry{};
  /// Of the latest entries, in no order. Only a tenure's last few can run into a later generation.
  std::vector<Duration> exits;
};

struct EntryLog {
  EntryBins timeline;
  std::vector<Tenure> tenures;

  void merge(const EntryLog& other);
};

}  // namespace dmebench::mutex
