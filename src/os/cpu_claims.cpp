#include "os/cpu_claims.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace dmebench::os {

CpuClaims::CpuClaims(const std::string& file) : file_(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {}

CpuClaims::~CpuClaims() { close(file_); }

void CpuClaims::claim(const std::vector<int>& cpus,
                      const std::function<std::vector<int>(std::set<int> taken)>& choose) const {
  // Not for ever, since whoever has the turn may have been stopped.
  for (int tries = 0; tries < 1000 && flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  std::set<int> taken;
  for (const int cpu : cpus) {
    struct flock byte{.l_type = F_WRLCK, .l_start = cpu, .l_len = 1};
    if (fcntl(file_, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK) taken.insert(cpu);
  }
  for (const int cpu : choose(std::move(taken))) {
    struct flock byte{.l_type = F_RDLCK, .l_start = cpu, .l_len = 1};
    fcntl(file_, F_OFD_SETLK, &byte);
  }
  flock(file_, LOCK_UN);
}

}  // namespace dmebench::os
