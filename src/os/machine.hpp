// What the operating system says of this machine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace dmebench::os {

/// A cgroup's limit on CPU time, as from `docker --cpus`. Once it is used up, the group is frozen until the next
/// period.
struct Quota {
  /// 0 if there is no limit.
  double cpus = 0;
  /// The same for the processes of one machine that share the limit.
  std::uint64_t group = 0;
};

std::string host_name();
/// The tightest on this process, by the /proc and /sys under `root`.
Quota cpu_quota(const std::filesystem::path& root = "/");
/// The bytes that this process can count on: the least of free memory and of its own and its cgroup's limits.
double available_memory();
/// The whole of a file under /proc or /sys, or nothing if there is none.
std::string system_file(const std::string& path);

}  // namespace dmebench::os
