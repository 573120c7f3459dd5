// How old each process of a graph is, by columns of its table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dmebench/transaction.hpp"
#include "input/table.hpp"

namespace dmebench::deadlock {

class Ages {
 public:
  explicit Ages(const input::Table& table) : table_(&table) {}

  /// The cell is a timestamp, a time that has passed, a number or nothing. An InputError if it is something else, is
  /// unlike the earlier ones, or is a number whose heading does not show which way it runs.
  void read(ProcessId process, const input::TableRow& row, std::size_t column);
  /// Those with no age count as the oldest, and equals keep their order.
  [[nodiscard]] std::vector<ProcessId> oldest_first(ProcessId processes) const;
  /// "a later value is younger". Empty if no age was read.
  [[nodiscard]] std::string rule() const;

 private:
  enum class Kind : std::uint8_t { timestamp, interval, serial, elapsed };

  const input::Table* table_;
  std::optional<Kind> kind_;
  /// Lower is older. Ids have more digits than a double holds.
  std::vector<long double> births_;
};

}  // namespace dmebench::deadlock
