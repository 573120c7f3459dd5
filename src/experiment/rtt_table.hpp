#pragma once

#include <string>
#include <vector>

#include "experiment/latency_file.hpp"
#include "experiment/network.hpp"
#include "input/table.hpp"

namespace dmebench::inline experiment {

/// The times between places, of --rtt or --one-way, and which places the sites take.
class RttTable {
 public:
  explicit RttTable(const input::Table& table, Trip trip = Trip::round);

  /// In the order of the columns, then those that have only a row.
  [[nodiscard]] const std::vector<std::string>& places() const { return read_.places; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return read_.notes; }
  /// Keeps only these places, in this order. A place may be named more than once.
  void choose(const std::vector<std::string>& names);

  /// Gives the sites the chosen places: the first ones, or all in even blocks. An InputError names a pair in use
  /// that has no figure in either direction.
  void place_sites(SiteId sites, Network& network) const;
  /// All that the table says, in one spelling.
  [[nodiscard]] std::string meaning() const;

 private:
  [[nodiscard]] Duration one_way(std::size_t from, std::size_t to) const;

  std::string file_;
  Latencies read_;
  /// The messages that one figure times.
  int legs_;
  std::vector<std::size_t> chosen_;
};

}  // namespace dmebench::inline experiment
