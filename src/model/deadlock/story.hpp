// A deadlock run in words and snapshots, for traces and counterexamples.
#pragma once

#include "model/deadlock/oracle.hpp"

namespace dmebench {

/// "P1 queues for R2"
std::string entry_in_words(const Workload& workload, const LogEntry& entry);
std::string_view ruling_in_words(AbortKind kind);
/// Puts the processes' own names in place of their numbers.
std::vector<Field> with_names(const Workload& workload, std::vector<Field> fields);

/// A graph to draw.
struct NamedGraph {
  struct Node {
    std::string name;
    bool resource = false;
    bool deadlocked = false;
    bool victim = false;
  };
  std::string title;
  std::vector<Node> nodes;
  std::vector<std::pair<std::size_t, std::size_t>> arcs;
};

/// The true wait-for and resource-allocation graphs just before each of the first few aborts, and at the end if a
/// deadlock is left. With neither, they show the moment when most processes were blocked.
std::vector<NamedGraph> snapshots(const Workload& workload, const std::vector<LogEntry>& log);

}  // namespace dmebench
