#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiment/network.hpp"
#include "input/table.hpp"

namespace dmebench::inline experiment {

/// Round-trip times between places, as cloud vendors publish them: a row is the source.
class RttTable {
 public:
  explicit RttTable(const input::Table& table);

  /// In the order of the columns, then those that have only a row.
  [[nodiscard]] const std::vector<std::string>& places() const { return places_; }
  /// Keeps only these places, in this order. A place may be named more than once.
  void choose(const std::vector<std::string>& names);

  /// Gives the sites the chosen places: the first ones, or all in even blocks. An InputError names a pair in use
  /// that has no figure in either direction.
  void place_sites(SiteId sites, Network& network) const;
  /// All that the table says, in one spelling.
  [[nodiscard]] std::string meaning() const;

 private:
  std::size_t place_named(std::string_view name);
  [[nodiscard]] Duration one_way(std::size_t from, std::size_t to) const;

  std::string file_;
  std::vector<std::string> places_;
  std::map<std::string, std::size_t> index_by_key_;
  std::map<std::pair<std::size_t, std::size_t>, double> milliseconds_;
  std::vector<std::size_t> chosen_;
};

}  // namespace dmebench::inline experiment
