#include "os/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>

#include "base/text.hpp"

namespace dmebench::os {
namespace {

/// What follows the colon on the first line of `path` that starts with `key`.
std::string value_of(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return {};
}

}  // namespace

std::string system_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string processor_name() { return value_of("/proc/cpuinfo", "model name"); }

std::vector<int> allowed_cpus() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

double available_memory() {
  constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  const std::string free = value_of("/proc/meminfo", "MemAvailable");
  double bytes = 1024 * to_number(free.substr(0, free.find(' '))).value_or(kUnlimited);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  // The line is "0::/path", and a limit on any group along the path applies.
  std::filesystem::path group = "/sys/fs/cgroup";
  for (const std::string& name : split(value_of("/proc/self/cgroup", "0::"), "/")) {
    if (name != ":") group /= name;
    bytes = std::min(bytes, to_number(system_file(group / "memory.max")).value_or(kUnlimited));
  }
  return bytes;
}

}  // namespace dmebench::os
