// A user's own --schedule. docs/deadlock.md describes the formats.
#pragma once

#include "families/deadlock/workload.hpp"
#include "input/table.hpp"

namespace dmebench::deadlock {

Workload read_schedule(input::Table table, WaitModel model);

}  // namespace dmebench::deadlock
