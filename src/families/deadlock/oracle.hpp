// Scores every abort against the true wait-for graph.
#pragma once

#include <optional>

#include "families/deadlock/true_graph.hpp"
#include "families/deadlock/workload.hpp"

namespace dmebench::deadlock {

enum class AbortKind : std::uint8_t {
  /// The victim was on a cycle, or in a knot.
  deadlocked,
  /// It had been in this wait, but another abort came first.
  stale,
  /// It never was in this wait.
  phantom,
  /// Prevention ordered it.
  preempted,
};

struct Ruling {
  AbortKind kind = AbortKind::phantom;
  /// For a true victim: how long its deadlock had stood.
  Duration delay{};
};

class Oracle {
 public:
  explicit Oracle(const Workload& workload);

  /// Takes the log in an order that respects cause. It rules on each attempt that is aborted, when that is decided.
  std::optional<Ruling> read(const LogEntry& entry);
  /// The members of each deadlock that stands.
  [[nodiscard]] std::vector<std::vector<ProcessId>> deadlocks();

  [[nodiscard]] const TrueGraph& graph() const { return graph_; }
  /// A lock was granted against one of its holders.
  [[nodiscard]] bool unsafe() const { return unsafe_; }

  void save(Writer& writer) const { encode(writer, graph_); }
  void load(Reader& reader);

 private:
  Ruling rule_on(const LogEntry& entry);
  /// The strong components with a cycle among the processes that `roots` lead to.
  std::vector<std::vector<ProcessId>> components_from(std::vector<ProcessId> roots);
  [[nodiscard]] bool is_deadlock(const std::vector<ProcessId>& component) const;
  [[nodiscard]] Duration knot_closed_at(const std::vector<ProcessId>& knot) const;
  [[nodiscard]] std::optional<Duration> cycle_closed_at(ProcessId victim) const;
  [[nodiscard]] std::optional<Duration> deadlocked_since(ProcessId victim);
  [[nodiscard]] std::uint64_t label_of(ProcessId process) const {
    return labels_[process] >= first_valid_label_ ? labels_[process] : 0;
  }

  TrueGraph graph_;
  bool unsafe_ = false;
  /// Components only split until an arc is added, so till then a search need not leave the one last found.
  std::vector<std::uint64_t> labels_;
  /// For each process, `first_valid_label_` as it was when the process was last marked as deadlocked.
  std::vector<std::uint64_t> marks_;
  std::uint64_t first_valid_label_ = 1;
  std::uint64_t next_label_ = 1;
};

}  // namespace dmebench::deadlock
