// The entries of a run in which sites can fail. Its size does not depend on the number of entries.
#pragma once

#include <cstdint>
#include <vector>

#include "experiment/experiment.hpp"
#include "experiment/faults/fault.hpp"

namespace dmebench::mutex {

using faults::Span;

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
  /// When the site made the request that it carried into this generation, if it had one.
  Duration held_up_since = kNever;
};

struct EntryLog {
  EntryBins timeline;
  std::vector<Tenure> tenures;
  /// Each site's longest few, from request to entry.
  std::vector<Span> long_waits;
  /// The requests that arrived in the last stretch of the run, and when the last of them left.
  std::uint64_t late_arrivals = 0;
  Duration late_arrivals_served_at{};

  void merge(const EntryLog& other);
};

}  // namespace dmebench::mutex
