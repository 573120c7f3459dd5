#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "model/record.hpp"

namespace dmebench {

enum class Format : std::uint8_t { table, csv, markdown, latex, json };

struct TableOptions {
  Format format = Format::table;
  /// Shows delays as multiples of the measured time of one bare message.
  bool in_message_times = false;
};

/// One row a point, with medians over its repetitions. Unlike settings never share a row.
std::string format_results(std::span<const ResultSet> results, const TableOptions& options);

}  // namespace dmebench
