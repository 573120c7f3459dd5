// Latencies as people publish them: a matrix with or without labels, or a list of pairs. docs/files.md has the rules.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "input/table.hpp"

namespace dmebench::inline experiment {

enum class Trip : std::uint8_t { round, one_way };

struct Latencies {
  std::vector<std::string> places;
  /// By source and destination.
  std::map<std::pair<std::size_t, std::size_t>, double> milliseconds;
  /// Places that had nothing but zeros, in a column with no row or a row with no column.
  std::set<std::size_t> unmeasured;
  /// What was understood, and then anything that is doubtful.
  std::vector<std::string> notes;
};

/// An InputError if the table can be read in no way or in two, or says that it holds something else.
Latencies read_latencies(const input::Table& table, Trip trip);

}  // namespace dmebench::inline experiment
