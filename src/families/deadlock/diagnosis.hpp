// What is deadlocked in a --graph, in words.
#pragma once

#include "families/deadlock/workload.hpp"

namespace dmebench::deadlock {

/// Fills in the graph's `deadlocked` and `diagnosis`.
void diagnose(Workload& graph);

/// A name as it stands in a list with spaces between: in double quotes, as in CSV, if it holds a space or a quote.
std::string listed_name(const std::string& name);

}  // namespace dmebench::deadlock
