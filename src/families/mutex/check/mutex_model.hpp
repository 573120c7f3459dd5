// Checks a mutex algorithm in every interleaving.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dmebench/mutex_algorithm.hpp"
#include "engines/check/search.hpp"
#include "families/mutex/check/scenario.hpp"

namespace dmebench::mutex {

struct MutexCheck {
  const MutexInfo* algorithm = nullptr;
  Setup setup;
  /// The most requests that each site makes, by site.
  std::vector<std::uint32_t> entries;
  check::SearchOptions search;
  /// The most sites that crash.
  SiteId crashes = 0;
};

struct MutexFindings {
  check::SearchResult search;
  /// Whether no site is ever in the critical section while another waits with an earlier timestamp. Empty if the
  /// algorithm has no timestamps, or the search ended too soon to tell.
  std::optional<bool> timestamp_order;

  // The rest is filled for a failure.
  /// What is wrong, in a sentence.
  std::string failure;
  Scenario counterexample;
  /// What each of its steps led to.
  std::vector<std::string> effects;
};

MutexFindings check_mutex(const MutexCheck& check);

}  // namespace dmebench::mutex
