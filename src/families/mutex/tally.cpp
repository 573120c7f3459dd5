#include "families/mutex/tally.hpp"

#include <algorithm>
#include <functional>

namespace dmebench::mutex {

void Tally::merge(const Tally& other) {
  std::ranges::transform(messages_by_type, other.messages_by_type, messages_by_type.begin(), std::plus());
  bytes += other.bytes;
  handoffs += other.handoffs;
  response.merge(other.response);
  sojourn.merge(other.sojourn);
  sync_delay.merge(other.sync_delay);
  sync_hops.merge(other.sync_hops);
  overtaken += other.overtaken;
  longest_wait = std::max(longest_wait, other.longest_wait);
  window_start = std::max(window_start, other.window_start);
  window_end = std::max(window_end, other.window_end);
  sites.insert(sites.end(), other.sites.begin(), other.sites.end());
  faults.merge(other.faults);
  entry_log.merge(other.entry_log);
  trace.insert(trace.end(), other.trace.begin(), other.trace.end());
}

}  // namespace dmebench::mutex
