#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench::os {

/// Tells other launches on this machine which CPUs this one uses, for as long as it lives. A claim on CPU k is a
/// read lock on byte k of a file that every user can read, so nothing is written, and a killed run leaves nothing.
class CpuClaims : Pinned {
 public:
  explicit CpuClaims(const std::string& file = "/sys/devices/system/cpu/online");
  ~CpuClaims();

  /// Calls `choose` with those of `cpus` that others have claimed, and claims what it returns. Launches take turns.
  void claim(const std::vector<int>& cpus, const std::function<std::vector<int>(std::set<int> taken)>& choose) const;

 private:
  int file_;
};

}  // namespace dmebench::os
