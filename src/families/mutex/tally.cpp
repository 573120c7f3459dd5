#include "families/mutex/tally.hpp"

#include <algorithm>
#include <functional>

namespace dmebench::mutex {

void Tally::merge(const Tally& other) {
  std::ranges::transform(messages, other.messages, messages.begin(), std::plus());
  for (std::size_t index = 0; index < phases.size(); ++index) {
    PhaseTally& own = phases[index];
    const PhaseTally& theirs = other.phases[index];
    own.requests += theirs.requests;
    own.bytes += theirs.bytes;
    own.response.merge(theirs.response);
    own.sojourn.merge(theirs.sojourn);
    own.sync_delay.merge(theirs.sync_delay);
    own.closed_at = std::max(own.closed_at, theirs.closed_at);
  }
  handoffs += other.handoffs;
  response.merge(other.response);
  sync_hops.merge(other.sync_hops);
  overtaken += other.overtaken;
  longest_wait = std::max(longest_wait, other.longest_wait);
  window_end = std::max(window_end, other.window_end);
  sites.insert(sites.end(), other.sites.begin(), other.sites.end());
  faults.merge(other.faults);
  entry_log.merge(other.entry_log);
  trace.insert(trace.end(), other.trace.begin(), other.trace.end());
}

}  // namespace dmebench::mutex
