// What the operating system says of this machine.
#pragma once

#include <string>
#include <vector>

namespace dmebench::os {

std::string host_name();
std::string processor_name();
/// The CPUs that this process may run on.
std::vector<int> allowed_cpus();
/// The bytes that this process can count on: the least of free memory and of its own and its cgroup's limits.
double available_memory();
/// The whole of a file under /proc or /sys, or nothing if there is none.
std::string system_file(const std::string& path);

}  // namespace dmebench::os
