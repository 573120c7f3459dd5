// A deadlock run in words, for traces and counterexamples.
#pragma once

#include "families/deadlock/oracle.hpp"

namespace dmebench::deadlock {

/// "P1 queues for R2"
std::string entry_in_words(const Workload& workload, const LogEntry& entry);
std::string_view ruling_in_words(AbortKind kind);
/// Puts the processes' own names in place of their numbers.
std::vector<Field> with_names(const Workload& workload, std::vector<Field> fields);

}  // namespace dmebench::deadlock
