#include "families/network_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace dmebench::inline families {

std::vector<Option> NetworkOptions::options() {
  return {
      {"--latency", "DURATION", "One-way delay added to every message (none on MPI, 10us in the simulator)", &latency},
      {"--jitter", "DURATION", "Up to this much more delay, at random; channels stay FIFO", &jitter},
      {"--rtt", "FILE", "Table of round-trip milliseconds between places; half is added", &rtt},
      {"--places", "NAMES", "The places of --rtt that sites take (the first N)", &places},
  };
}

NetworkChoice::NetworkChoice(const NetworkOptions& options, bool simulated) {
  base_.latency = parse_duration(options.latency.value_or(simulated && !options.rtt ? "10us" : "0us"), "--latency");
  base_.jitter = parse_duration(options.jitter.value_or("0us"), "--jitter");
  settings_ = {{"latency", format_duration(base_.latency)}, {"jitter", format_duration(base_.jitter)}};
  if (options.places && !options.rtt) throw InputError("--places names the places of a table, so it needs --rtt FILE");
  if (!options.rtt) {
    if (simulated && base_.longest_delay() == Duration::zero()) {
      throw InputError("--latency: messages must take some time in the simulator");
    }
    return;
  }
  table_ = std::make_shared<RttTable>(input::Table(*options.rtt));
  settings_["rtt"] = input::file_setting(*options.rtt, table_->meaning());
  if (!options.places) return;
  const std::vector<std::string> names = split(*options.places);
  table_->choose(names);
  named_places_ = static_cast<SiteId>(names.size());
  settings_["places"] = fmt::to_string(fmt::join(names, ","));
}

Network NetworkChoice::for_sites(SiteId sites) const {
  Network network = base_;
  if (table_) table_->place_sites(sites, network);
  return network;
}

}  // namespace dmebench::inline families
