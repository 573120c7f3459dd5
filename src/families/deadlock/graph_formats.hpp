// What databases call the parts of a wait-for graph. docs/databases.md lists them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/table.hpp"

namespace dmebench::deadlock {

/// Headings that the table has. Those that it lacks are empty.
struct GraphColumns {
  std::string waiter;
  std::string holder;
  std::string age;
  std::string holder_age;
  std::string waiter_site;
  std::string holder_site;
};

/// Moves the table to its header: the one that `named`, the text of --columns, gives, or else a known one.
GraphColumns use_graph_header(input::Table& table, const std::optional<std::string>& named);

/// The waits in PostgreSQL's "deadlock detected" messages, as a table under `waiter,holder`. Nothing if there are none.
std::optional<input::Table> waits_in_log(const std::string& name, std::string_view text);

/// The names in "{702,703}" or "[702, 703]", each once. Nothing if the cell is no array.
std::optional<std::vector<std::string>> array_in(std::string_view cell);

}  // namespace dmebench::deadlock
