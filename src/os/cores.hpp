// The machine's cores, as hwloc sees them. A CPU is a hardware thread, by the kernel's number for it.
#pragma once

#include <string>
#include <vector>

namespace dmebench::os {

struct Core {
  std::vector<int> cpus;
  int numa_node = 0;
  /// 0 for the fastest kind of core.
  int kind = 0;
};

struct Machine {
  std::string processor;
  /// Neighbours in the list are neighbours in the machine.
  std::vector<Core> cores;
  /// The CPUs that this process may run on.
  std::vector<int> allowed;

  /// The cores that have any of these CPUs, which are in order.
  [[nodiscard]] int count_cores(const std::vector<int>& cpus) const;
};

/// hwloc's HWLOC_SYNTHETIC and HWLOC_XMLFILE put another machine in this one's place.
Machine read_machine();

/// The calling thread's CPUs. It costs one system call, where read_machine() reads thousands of files on a large one.
std::vector<int> allowed_cpus();
/// Keeps the calling thread to those of the CPUs that its cgroup has. Says whether it could.
bool bind_to(const std::vector<int>& cpus);

}  // namespace dmebench::os
