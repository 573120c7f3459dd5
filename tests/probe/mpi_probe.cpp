// Counts, through MPI's profiling interface, what each rank really does. It prints one line as the rank ends.
#include <fmt/format.h>
#include <mpi.h>
#include <sys/resource.h>

#include <cstdlib>
#include <new>

#include "engines/mpi/tag.hpp"

namespace {

long protocol_sends = 0;
long unreceived = 0;
/// Only those between the first and last sends of a run count, since a disturbed run is set up again.
long allocations = 0;
long allocations_since_send = 0;

void count_send(int tag) {
  using dmebench::mpi::Tag;
  const Tag kind = dmebench::mpi::WireTag{tag}.tag();
  if (kind == Tag::protocol) {
    if (protocol_sends++ > 0) allocations += allocations_since_send;
    allocations_since_send = 0;
  }
  // Only the last run counts, and not the warm-up before it.
  if (kind == Tag::prepare || kind == Tag::ready) protocol_sends = 0;
}

}  // namespace

void* operator new(std::size_t size) {
  ++allocations_since_send;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm group, MPI_Request* request) {
  count_send(tag);
  return PMPI_Isend(data, count, type, to, tag, group, request);
}

int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm group) {
  count_send(tag);
  return PMPI_Send(data, count, type, to, tag, group);
}

int MPI_Cancel(MPI_Request* request) {
  int matched = 0;
  PMPI_Request_get_status(*request, &matched, MPI_STATUS_IGNORE);
  unreceived += matched;
  return PMPI_Cancel(request);
}

int MPI_Comm_free(MPI_Comm* group) {
  int waiting = 0;
  PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, *group, &waiting, MPI_STATUS_IGNORE);
  unreceived += waiting;
  return PMPI_Comm_free(group);
}

int MPI_Finalize() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print(stderr, "probe sends={} unreceived={} allocations={} peak_kib={}\n", protocol_sends, unreceived,
             allocations, usage.ru_maxrss);
  return PMPI_Finalize();
}
