// Breadth-first search of every state that a model can reach.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/check/model.hpp"

namespace dmebench::check {

struct SearchOptions {
  /// Any message in flight may land next. Otherwise each channel is FIFO.
  bool reorder = false;
  Duration time_budget = Duration::max();
  double memory_budget = 1 << 30;
};

enum class Verdict : std::uint8_t {
  passed,
  /// A state is not safe.
  unsafe,
  /// A goal is pending, and nothing is left to happen but optional actions.
  deadlock,
  /// A pending goal can no longer be met, although steps go on.
  stuck,
  /// A site threw.
  failed,
  incomplete,
};

/// An action of `site`, or else the arrival there of a message.
struct Step {
  SiteId site = 0;
  std::optional<std::uint32_t> action;
  SiteId from = 0;
  MessageBytes message;
};

struct SearchResult {
  Verdict verdict = Verdict::passed;
  /// What the site threw, or why the search is incomplete.
  std::string reason;
  /// A shortest way from the initial state to this kind of failure.
  std::vector<Step> counterexample;
  /// The goals that cannot be met after the counterexample.
  Flags unmet = 0;
  Flags sightings = 0;
  std::uint64_t states = 0;
  double cpu_seconds = 0;
};

/// Stops at the first failure, when a budget runs out, or when interrupted().
SearchResult search(CheckModel& model, const SearchOptions& options);

}  // namespace dmebench::check
