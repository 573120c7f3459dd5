#include "engines/mpi/echo.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace dmebench::mpi {
namespace {

constexpr Duration kStop = Duration::min();
/// On a swamped machine a round trip can take a time slice.
constexpr Duration kBudget = std::chrono::milliseconds(3);

}  // namespace

/// It cannot hang, since the other end is receiving.
void Echo::send(SiteId to, Duration value) const {
  MPI_Send(&value, sizeof value, MPI_BYTE, topology_->rank_of(to), 0, communicator_.get());
}

/// From any source, as protocol messages are, since MPICH takes longer over that. Only one peer speaks at a time.
Duration Echo::receive(SiteId from) const {
  Duration value{};
  MPI_Request request{};
  MPI_Irecv(&value, sizeof value, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, communicator_.get(), &request);
  // Spinning on the CPU that the peer needs would add the whole spin to each trip.
  const bool shares_cpu = topology_->cpu_of(from) == topology_->cpu_of(topology_->self());
  while (shares_cpu && !is_complete(request)) sched_yield();
  if (!shares_cpu) await(request);
  return value;
}

double Echo::time_message(SiteId peer) const {
  constexpr std::size_t kBatches = 15;
  constexpr int kRoundTrips = 8;
  std::vector<Duration> batches;
  for (const Duration began = local_time(); batches.size() < kBatches;) {
    const Duration start = local_time();
    if (batches.size() >= 3 && start - began > kBudget) break;
    for (int trip = 0; trip < kRoundTrips; ++trip) {
      send(peer, {});
      receive(peer);
    }
    batches.push_back(local_time() - start);
  }
  send(peer, kStop);
  std::ranges::sort(batches);
  return microseconds(batches[batches.size() / 2]) / (2 * kRoundTrips);
}

void Echo::answer_timing() const {
  while (receive(0) != kStop) send(0, {});
}

ClockSample Echo::read_clock(SiteId peer) const {
  constexpr int kReadings = 32;
  ClockSample best{.answered = Duration::max()};
  for (int reading = 0; reading < kReadings; ++reading) {
    ClockSample sample{.asked = local_time()};
    send(peer, {});
    sample.reading = receive(peer);
    sample.answered = local_time();
    if (sample.error() < best.error()) best = sample;
  }
  send(peer, kStop);
  return best;
}

void Echo::answer_clock() const {
  while (receive(0) != kStop) send(0, local_time());
}

}  // namespace dmebench::mpi
