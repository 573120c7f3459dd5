// The layouts that have a row for each pair of places.
#pragma once

#include "experiment/latency_cells.hpp"
#include "experiment/latency_layout.hpp"

namespace dmebench::inline experiment {

/// A list whose header says which column is the source, and which the destination.
std::optional<LatencyLayout> headed_list(const input::Table& table);
/// Two names and a figure in each row, under any header or none. Several figures need a header that names no place.
std::optional<LatencyLayout> named_list(const input::Table& table);
/// Says whether three columns of figures are two numbered places and a time. An InputError if they may be a matrix too.
bool is_numbered_list(const input::Table& table, TableRows body);
/// Source, destination and figure, from the row `body` on.
LatencyLayout bare_list(TableRows rows, std::size_t body);

}  // namespace dmebench::inline experiment
