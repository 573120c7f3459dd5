// The wait-for graph as it really was, rebuilt from the log. It uses neither the lock manager's edges nor any
// detector's code.
#pragma once

#include "dmebench/deadlock_method.hpp"
#include "families/deadlock/log.hpp"

namespace dmebench::deadlock {

struct TrueGraph {
  struct Party {
    ProcessId process = 0;
    std::uint32_t attempt = 0;
    friend bool operator==(const Party&, const Party&) = default;
  };
  struct Arc {
    Party to;
    Duration since{};
  };
  struct Entry {
    Party party;
    LockMode mode = LockMode::exclusive;
    /// Empty for a holder.
    std::vector<Arc> arcs;
  };
  struct Lock {
    std::vector<Entry> holders;
    std::vector<Entry> queue;
  };
  struct Node {
    /// Earlier attempts have ended.
    std::uint32_t attempt = 0;
    std::uint32_t wait = 0;
    std::uint32_t requests = 0;
    /// Where this wait has been queued.
    std::vector<ResourceId> queued_at;
    bool answered = false;
    bool doomed = false;
    /// This wait has been part of a deadlock.
    bool was_deadlocked = false;
  };

  WaitModel model = WaitModel::all;
  std::vector<Node> nodes;
  std::vector<Lock> locks;

  struct Outcome {
    bool added_arc = false;
    bool conflicting_grant = false;
  };
  Outcome apply(const LogEntry& entry);

  /// What holds the process up. Empty if it is free, or about to be: an OR wait with any way out is that.
  [[nodiscard]] std::vector<Arc> arcs_from(ProcessId process) const;
  [[nodiscard]] bool alive(const Party& party) const { return nodes[party.process].attempt == party.attempt; }
  /// It has not ended, and has not been told to.
  [[nodiscard]] bool counts(const Party& party) const { return alive(party) && !nodes[party.process].doomed; }
};

}  // namespace dmebench::deadlock
