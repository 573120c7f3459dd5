// Random wait-for graphs, and what Boost.Graph and graph reduction say of them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dmebench::test {

struct WaitGraph {
  int processes = 0;
  std::vector<std::pair<int, int>> edges;
  /// By process, or -1 for one that is not placed.
  std::vector<int> sites;

  /// With `single`, no process has two edges.
  static WaitGraph random(std::uint64_t seed, int sites, bool single);
  /// Process 3 is named p3.
  [[nodiscard]] std::string csv() const;
  /// What is wrong with a detector's `victims` text, or nothing.
  [[nodiscard]] std::string fault_in(const std::string& victims, bool or_model) const;
};

}  // namespace dmebench::test
