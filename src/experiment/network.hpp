#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "dmebench/types.hpp"

namespace dmebench::inline experiment {

/// The delay that is added to messages between sites.
struct Network {
  Duration latency{};
  /// Each message takes up to this much longer, uniformly at random.
  Duration jitter{};
  /// Empty without a table of places.
  std::vector<int> place_of_site;
  std::vector<std::vector<Duration>> one_way_between_places;

  [[nodiscard]] Duration fixed_delay(SiteId from, SiteId to) const {
    if (place_of_site.empty()) return latency;
    return latency + one_way_between_places[place_of_site[from]][place_of_site[to]];
  }
  [[nodiscard]] Duration longest_delay() const;
  /// Over the ordered pairs of sites.
  [[nodiscard]] Duration mean_delay() const;
};

/// Says when each message lands. Jitter never lets one overtake another on the same channel.
class Channels {
 public:
  Channels(const Network& network, std::uint64_t seed) : network_(&network), random_{seed} {}

  Duration arrival(SiteId from, SiteId to, Duration sent) {
    const Duration earliest = sent + network_->fixed_delay(from, to);
    return network_->jitter == Duration::zero() ? earliest : with_jitter(from, to, sent, earliest);
  }

 private:
  Duration with_jitter(SiteId from, SiteId to, Duration sent, Duration earliest);

  const Network* network_;
  Random random_;
  boost::unordered_flat_map<std::uint64_t, Duration> last_arrival_;
  std::size_t prune_at_ = 1 << 12;
};

}  // namespace dmebench::inline experiment
