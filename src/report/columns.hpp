// What each figure is called and how it is shown. Tables, CSV and plots all go by these.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "report/summary.hpp"

namespace dmebench {

/// Times and rates are shown with their intervals.
enum class Quantity : std::uint8_t { number, share, time, rate };

struct Column {
  std::string_view name;
  std::string_view label;
  /// The second line of a heading. A time's unit is chosen to suit its figures.
  std::string_view unit;
  Quantity quantity = Quantity::number;
  /// For a plot's axis.
  std::string_view words;

  [[nodiscard]] bool has_interval() const { return quantity == Quantity::time || quantity == Quantity::rate; }
};

/// The family's columns, in the order of CSV.
std::span<const Column> columns_of(std::string_view family);
/// Those that a mutex run adds under a fault.
std::span<const Column> fault_columns();
const Column& column_named(std::string_view family, std::string_view name);

}  // namespace dmebench
