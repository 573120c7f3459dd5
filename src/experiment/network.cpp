#include "experiment/network.hpp"

#include <algorithm>

namespace dmebench::inline experiment {

Duration Network::longest_delay() const {
  Duration longest{};
  for (const std::vector<Duration>& row : one_way_between_places) longest = std::max(longest, std::ranges::max(row));
  return latency + jitter + longest;
}

Duration Network::mean_delay() const {
  std::vector<double> population(one_way_between_places.size());
  for (const int place : place_of_site) ++population[place];
  double total = 0;
  double pairs = 0;
  for (std::size_t from = 0; from < population.size(); ++from) {
    for (std::size_t to = 0; to < population.size(); ++to) {
      const double weight = population[from] * (population[to] - (from == to ? 1 : 0));
      total += weight * static_cast<double>(one_way_between_places[from][to].count());
      pairs += weight;
    }
  }
  return latency + jitter / 2 + Duration(pairs == 0 ? 0 : static_cast<Duration::rep>(total / pairs));
}

Duration Channels::with_jitter(SiteId from, SiteId to, Duration sent, Duration earliest) {
  // Only channels with a message in flight matter, and there can be N^2 others.
  if (last_arrival_.size() >= prune_at_) {
    erase_if(last_arrival_, [&](const auto& channel) { return channel.second < sent; });
    prune_at_ = std::max(prune_at_, 2 * last_arrival_.size());
  }
  Duration& last = last_arrival_[(static_cast<std::uint64_t>(from) << 32) | static_cast<std::uint64_t>(to)];
  last = std::max(last, earliest + Duration(random_.below(network_->jitter.count() + 1)));
  return last;
}

}  // namespace dmebench::inline experiment
