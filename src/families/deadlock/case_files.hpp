// Users' own cases: --graph and --schedule. docs/deadlock.md describes both formats.
#pragma once

#include "families/deadlock/workload.hpp"
#include "input/table.hpp"

namespace dmebench::deadlock {

Workload read_graph(input::Table table, WaitModel model);
Workload read_schedule(input::Table table, WaitModel model);

}  // namespace dmebench::deadlock
