#include "experiment/rtt_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::inline experiment {

RttTable::RttTable(const input::Table& table, Trip trip)
    : file_(table.name()),
      read_(read_latencies(table, trip)),
      legs_(trip == Trip::round ? 2 : 1),
      chosen_(read_.places.size()) {
  if (chosen_.empty()) throw InputError("{}: no row gives a latency", file_);
  std::iota(chosen_.begin(), chosen_.end(), 0);
}

void RttTable::choose(const std::vector<std::string>& names) {
  if (names.empty()) throw InputError("--places: the list is empty");
  chosen_.clear();
  for (const std::string& name : names) chosen_.push_back(parse_choice(name, "--places", read_.places));
}

Duration RttTable::one_way(std::size_t from, std::size_t to) const {
  auto figure = read_.milliseconds.find({from, to});
  if (figure == read_.milliseconds.end()) figure = read_.milliseconds.find({to, from});
  if (figure != read_.milliseconds.end()) return Duration(std::llround(figure->second * 1e6 / legs_));
  if (from == to) return Duration::zero();
  for (const std::size_t place : {from, to}) {
    if (!read_.unmeasured.contains(place)) continue;
    throw InputError("{}: '{}' has only a column or only a row, and it is all zeros, so the place was not measured",
                     file_, read_.places[place]);
  }
  throw InputError("{}: there is no figure between '{}' and '{}', in either direction", file_, read_.places[from],
                   read_.places[to]);
}

void RttTable::place_sites(SiteId sites, Network& network) const {
  const std::size_t blocks = std::min<std::size_t>(chosen_.size(), sites);
  std::vector<std::size_t> used;
  for (SiteId site = 0; site < sites; ++site) {
    const std::size_t place = chosen_[site * blocks / sites];
    const auto index = std::ranges::find(used, place) - used.begin();
    if (index == std::ssize(used)) used.push_back(place);
    network.place_of_site.push_back(static_cast<int>(index));
  }
  for (const std::size_t from : used) {
    std::vector<Duration>& row = network.one_way_between_places.emplace_back();
    for (const std::size_t to : used) row.push_back(one_way(from, to));
  }
}

std::string RttTable::meaning() const {
  std::string text = lower_case(fmt::to_string(fmt::join(read_.places, "\n")));
  for (const auto& [pair, figure] : read_.milliseconds)
    text += fmt::format("\n{} {} {}", pair.first, pair.second, figure);
  return text;
}

}  // namespace dmebench::inline experiment
