#include "os/machine.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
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

/// The folders of this process's cgroup and of those above it, since a limit on any of them applies. A line of
/// /proc/self/cgroup is "0::/path" in version 2, and "4:cpu,cpuacct:/path" in version 1.
std::vector<std::filesystem::path> cgroup_folders(const std::filesystem::path& root, const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& line : split(system_file(root / "proc/self/cgroup"), "\n")) {
    const std::size_t start = line.find(':') + 1;
    const std::size_t end = line.find(':', start);
    const std::vector<std::string> controllers = split(line.substr(start, end - start));
    if (!controllers.empty() && std::ranges::count(controllers, controller) == 0) continue;
    folders.push_back(root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller));
    for (const std::string& name : split(line.substr(end + 1), "/")) folders.push_back(folders.back() / name);
  }
  return folders;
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

Quota cpu_quota(const std::filesystem::path& root) {
  Quota tightest;
  for (const std::filesystem::path& folder : cgroup_folders(root, "cpu")) {
    // The time allowed and the period, from either version's files. No limit is "max" or -1.
    const std::vector<std::string> words =
        split(system_file(folder / "cpu.max") + system_file(folder / "cpu.cfs_quota_us") +
                  system_file(folder / "cpu.cfs_period_us"),
              " \n");
    if (words.size() != 2) continue;
    const double cpus = to_number(words[0]).value_or(0) / to_number(words[1]).value_or(1);
    struct stat status{};
    if (cpus > 0 && (tightest.cpus == 0 || cpus <= tightest.cpus) && stat(folder.c_str(), &status) == 0) {
      tightest = {cpus, status.st_ino};
    }
  }
  return tightest;
}

double available_memory() {
  constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  const std::string free = value_of("/proc/meminfo", "MemAvailable");
  double bytes = 1024 * to_number(free.substr(0, free.find(' '))).value_or(kUnlimited);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  for (const std::filesystem::path& folder : cgroup_folders("/", "memory")) {
    bytes = std::min(bytes, to_number(system_file(folder / "memory.max")).value_or(kUnlimited));
  }
  return bytes;
}

}  // namespace dmebench::os
