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
      {"--one-way", "FILE", "The same for one-way milliseconds; the whole is added", &one_way},
      {"--places", "NAMES", "The places of that table that sites take (the first N)", &places},
  };
}

NetworkChoice::NetworkChoice(const NetworkOptions& options, bool simulated) {
  if (options.rtt && options.one_way) throw InputError("give --rtt or --one-way, not both");
  const OptionText& file = options.rtt ? options.rtt : options.one_way;
  base_.latency = parse_duration(options.latency.value_or(simulated && !file ? "10us" : "0us"), "--latency");
  base_.jitter = parse_duration(options.jitter.value_or("0us"), "--jitter");
  settings_ = {{"latency", format_duration(base_.latency)}, {"jitter", format_duration(base_.jitter)}};
  if (options.places && !file) {
    throw InputError("--places names the places of a table, so it needs --rtt FILE or --one-way FILE");
  }
  if (!file) {
    if (simulated && base_.longest_delay() == Duration::zero()) {
      throw InputError("--latency: messages must take some time in the simulator");
    }
    return;
  }
  table_ = std::make_shared<RttTable>(input::Table(*file), options.rtt ? Trip::round : Trip::one_way);
  settings_[options.rtt ? "rtt" : "one-way"] = input::file_setting(*file, table_->meaning());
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
