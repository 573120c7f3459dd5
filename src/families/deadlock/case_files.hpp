// A user's own --graph. docs/databases.md describes the formats.
#pragma once

#include "families/deadlock/workload.hpp"
#include "input/table.hpp"

namespace dmebench::deadlock {

struct GraphSource {
  std::string path;
  /// The text of --columns.
  std::optional<std::string> columns;
};

Workload read_graph(const GraphSource& source, WaitModel model);
Workload read_graph(input::Table table, WaitModel model, const std::optional<std::string>& columns = {});

}  // namespace dmebench::deadlock
