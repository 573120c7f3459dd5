#pragma once

#include <string>
#include <vector>

#include "experiment/trace.hpp"
#include "families/mutex/check/scenario.hpp"

namespace dmebench::mutex {

struct Replay {
  /// A scenario has no clock, so a step lasts one microsecond.
  TraceEvents events;
  /// The sites, in their order of entry.
  std::vector<SiteId> entries;
  /// Sent between different sites.
  std::size_t messages = 0;
  /// What each step that was taken led to: "sends Reply to 1; enters".
  std::vector<std::string> effects;
  /// Empty unless two sites were inside together, a site threw, or waiting sites can never enter.
  std::string failure;
};

/// Quorums and a tree that the scenario lacks are the default ones. An InputError names a step that cannot be taken.
Replay replay(const Scenario& scenario, const MutexInfo& algorithm);

}  // namespace dmebench::mutex
