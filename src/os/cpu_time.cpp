#include "os/cpu_time.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <string>

namespace dmebench::os {

std::map<int, CpuTimes> cpu_times() {
  std::map<int, CpuTimes> times;
  std::ifstream file("/proc/stat");
  std::string name;
  std::getline(file, name);  // the sum over all CPUs
  for (std::string rest; file >> name && name.starts_with("cpu"); std::getline(file, rest)) {
    std::array<std::int64_t, 8> ticks{};
    for (std::int64_t& count : ticks) file >> count;
    const auto [user, nice, system, idle, io_wait, interrupts, soft_interrupts, stolen] = ticks;
    times[std::stoi(name.substr(3))] = {(user + nice + system) * kTick, (idle + io_wait) * kTick, stolen * kTick};
  }
  return times;
}

ThreadTimes thread_times() {
  static const int kFile = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
  timespec ran{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
  // The line is "RAN WAITED TURNS", and its first number can be a tick old.
  std::array<char, 64> line{};
  std::int64_t waited = 0;
  if (pread(kFile, line.data(), line.size() - 1, 0) > 0) {
    const std::string_view text(line.data());
    std::from_chars(&line[text.find(' ') + 1], &line.back(), waited);
  }
  return {std::chrono::seconds(ran.tv_sec) + Duration(ran.tv_nsec), Duration(waited)};
}

}  // namespace dmebench::os
