// Users' own cases: --graph and --schedule. docs/deadlock.md describes both formats.
#pragma once

#include "model/deadlock/workload.hpp"
#include "model/files/table.hpp"

namespace dmebench {

Workload read_graph(Table table, WaitModel model);
Workload read_schedule(Table table, WaitModel model);

}  // namespace dmebench
