// A user's own --schedule. docs/deadlock.md describes the formats.
#pragma once

#include "families/deadlock/workload.hpp"

namespace dmebench::deadlock {

/// `text` is a table, or textbook notation. `name` stands for the file in messages.
Workload read_schedule(const std::string& name, std::string_view text, WaitModel model);

}  // namespace dmebench::deadlock
