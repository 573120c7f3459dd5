#include "engines/mpi/window.hpp"

#include <sched.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engines/mpi/transport.hpp"

namespace dmebench::mpi {
namespace {

/// The algorithm's words, and then as much again for the protected data.
using Contents = std::array<RemoteMemory::Word, 2 * RemoteMemory::kWords>;

/// The one-sided components that the user or the site has named. A list that only rules some out names none.
std::vector<std::string> chosen_components() {
  const std::string choice = open_mpi_setting("osc");
  return split(choice.starts_with('^') ? "" : choice);
}

}  // namespace

Window::Window(const World& world, const Topology& topology) : topology_(&topology) {
  const bool one_host = topology.host_count(topology.size()) == 1;
  const std::vector<std::string> chosen = chosen_components();
  if (!one_host && chosen.empty() && mpi_library().starts_with("Open MPI v4")) {
    trouble_ = "Open MPI 4's default one-sided atomics can crash or hang between hosts; set OMPI_MCA_osc=sm,ucx to try";
    return;
  }
  // On one host, asking for shared memory makes Open MPI 4 pick the one component whose atomics do not crash. UCX's
  // refuses to share memory.
  const bool only_ucx = std::ranges::count(chosen, "ucx") > 0 && std::ranges::count(chosen, "sm") == 0;
  const auto allocate = one_host && !only_ucx ? MPI_Win_allocate_shared : MPI_Win_allocate;
  void* base = nullptr;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int status = allocate(sizeof(Contents), sizeof(Word), MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window_);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
  trouble_ =
      std::ranges::max(world.exchange(status == MPI_SUCCESS ? "" : "this MPI cannot make a window over these ranks"));
}

Window::~Window() {
  if (trouble_.empty()) MPI_Win_free(&window_);
}

void Window::begin_run(SiteId sites) {
  const SiteId self = topology_->self();
  sites_ = sites;
  crowded_ = topology_->crowded(self, sites);
  let_mpi_yield(crowded_);
  const Contents zeros{};
  share(self);  // not exclusively, since a quicker site may have opened it already
  MPI_Put(zeros.data(), zeros.size(), MPI_INT32_T, topology_->rank_of(self), 0, zeros.size(), MPI_INT32_T, window_);
  unlock(self);
}

void Window::end_run() {
  for (SiteId site = 0; open_ && site < sites_; ++site) unlock(site);
  open_ = false;
  let_mpi_yield(false);
}

void Window::lock(SiteId site) { MPI_Win_lock(MPI_LOCK_EXCLUSIVE, topology_->rank_of(site), 0, window_); }

void Window::unlock(SiteId site) { MPI_Win_unlock(topology_->rank_of(site), window_); }

/// Not MPI_Win_lock_all, which could wait for ranks that sit this point out.
void Window::open_all() {
  open_ = true;
  for (SiteId site = 0; site < sites_; ++site) share(site);
}

void Window::share(SiteId site) { MPI_Win_lock(MPI_LOCK_SHARED, topology_->rank_of(site), 0, window_); }

Window::Word Window::fetch_and(MPI_Op operation, SiteId site, int word, Word value) {
  Word old = 0;
  MPI_Fetch_and_op(&value, &old, MPI_INT32_T, topology_->rank_of(site), word, operation, window_);
  MPI_Win_flush(topology_->rank_of(site), window_);
  return old;
}

Window::Word Window::load(SiteId site, int word) { return fetch_and(MPI_NO_OP, site, word, 0); }

Window::Word Window::exchange(SiteId site, int word, Word value) { return fetch_and(MPI_REPLACE, site, word, value); }

Window::Word Window::compare_exchange(SiteId site, int word, Word expected, Word value) {
  Word old = 0;
  MPI_Compare_and_swap(&value, &expected, &old, MPI_INT32_T, topology_->rank_of(site), word, window_);
  MPI_Win_flush(topology_->rank_of(site), window_);
  return old;
}

void Window::pause() {
  // Some MPIs serve other ranks' one-sided calls only inside a call of their own. Open MPI also yields there.
  int found = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  if (crowded_ && !mpi_can_yield()) sched_yield();
}

void Window::read_protected(std::span<std::byte> data) {
  const auto size = static_cast<int>(data.size());
  MPI_Get(data.data(), size, MPI_BYTE, topology_->rank_of(0), kWords, size, MPI_BYTE, window_);
  MPI_Win_flush(topology_->rank_of(0), window_);
}

void Window::write_protected(Bytes data) {
  const auto size = static_cast<int>(data.size());
  MPI_Put(data.data(), size, MPI_BYTE, topology_->rank_of(0), kWords, size, MPI_BYTE, window_);
  MPI_Win_flush(topology_->rank_of(0), window_);
}

}  // namespace dmebench::mpi
