#include "engines/mpi/doorbells.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <memory>
#include <random>

namespace dmebench::mpi {
namespace {

/// Empty if it fails, and the rank then polls like one on another host.
std::span<Doorbells::Seat> map_seats(const std::string& name, std::size_t count, int flags) {
  const std::size_t size = count * sizeof(Doorbells::Seat);
  const int file = shm_open(name.c_str(), O_RDWR | flags, 0600);
  if (file < 0) return {};
  const bool backed = posix_fallocate(file, 0, static_cast<off_t>(size)) == 0;
  void* memory = backed ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  if (memory == MAP_FAILED) return {};
  return {static_cast<Doorbells::Seat*>(memory), count};
}

}  // namespace

Doorbells::Doorbells(const World& world, const Topology& topology) : self_(topology.self()) {
  std::string name;
  if (self_ == 0) {
    name = fmt::format("/dmebench-{}-{}", getpid(), std::random_device()());
    seats_ = map_seats(name, world.size(), O_CREAT | O_EXCL);
    std::uninitialized_value_construct(seats_.begin(), seats_.end());
  }
  name = world.exchange(seats_.empty() ? "" : name).front();
  if (self_ != 0 && topology.hosts()[self_] == 0) seats_ = map_seats(name, world.size(), 0);
  const std::vector<std::string> answers = world.exchange(seats_.empty() ? "" : "seated");
  for (SiteId site = 0; site < topology.size(); ++site) seated_.push_back(!answers[topology.rank_of(site)].empty());
  if (self_ == 0) shm_unlink(name.c_str());
}

Doorbells::~Doorbells() {
  if (!seats_.empty()) munmap(seats_.data(), seats_.size_bytes());
}

void Doorbells::wake(SiteId site) const {
  if (seat(site).asleep.exchange(0) == 1) syscall(SYS_futex, &seat(site).asleep, FUTEX_WAKE, 1, nullptr, nullptr, 0);
}

void Doorbells::block(Duration timeout) const {
  const auto whole = std::chrono::floor<std::chrono::seconds>(timeout);
  const timespec limit{whole.count(), (timeout - whole).count()};
  syscall(SYS_futex, &seat(self_).asleep, FUTEX_WAIT, 1, timeout == kNever ? nullptr : &limit, nullptr, 0);
}

}  // namespace dmebench::mpi
