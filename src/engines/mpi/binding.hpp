// Which CPU each rank of one machine keeps to. It reads nothing itself, so tests can give it any machine.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "os/cores.hpp"
#include "os/machine.hpp"

namespace dmebench::mpi {

/// What the launcher and the cgroup let a rank use.
struct Allowance {
  int rank = 0;
  int host = 0;
  /// In order.
  std::vector<int> cpus;
  os::Quota quota;
};

/// The CPUs that others use. Another launch is worse than another program, which the kernel can move.
struct Rivals {
  std::set<int> claimed;
  std::set<int> busy;
};

struct Binding {
  int rank = 0;
  /// Any number that tells the machine from others.
  int machine = 0;
  int cpu = 0;
  os::Core core;
  os::Quota quota;
};

/// Gives each rank a core of its own if it can, then a thread of its own, and then deals them round. It prefers
/// cores with no rival, fast cores, and one NUMA node. Under a quota of k CPUs it uses k, so as not to be frozen.
///
/// A point of N sites takes the first N, so the ranks of a host change places to put those with the best cores of
/// their own first. The first rank stays first.
std::vector<Binding> bind_ranks(const os::Machine& machine, std::span<const Allowance> ranks, const Rivals& rivals);

/// What some sites take up, over all their machines.
struct Footprint {
  int threads = 0;
  int cores = 0;
  /// Those that are not of the fastest kind.
  int slow_cores = 0;
  int numa_nodes = 0;
  /// Two share a physical core, or more share a quota than it has CPUs.
  bool oversubscribed = false;

  explicit Footprint(std::span<const Binding> sites);
  /// "16 threads of 8 cores in 1 NUMA node"
  [[nodiscard]] std::string text() const;
};

/// A rank for each core that may be used. A small machine gets more, since few sites hardly tell algorithms apart.
int ranks_to_fill(const os::Machine& machine, const os::Quota& quota);

}  // namespace dmebench::mpi
