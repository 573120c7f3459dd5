#include "engines/mpi/rank_workers.hpp"

#include <mpi.h>

#include <thread>

#include "dmebench/codec.hpp"

namespace dmebench::mpi {
namespace {

/// Nothing dismisses the rank.
using Order = std::optional<Assignment>;
/// Nothing if the task ran out of memory.
using Answer = std::optional<std::vector<Measurement>>;

template <class T>
void send_value(int rank, const T& value) {
  Writer bytes;
  encode(bytes, value);
  MPI_Send(bytes.data(), static_cast<int>(bytes.bytes().size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

template <class T>
std::optional<T> try_receive(int rank) {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::vector<std::byte> bytes(size);
  MPI_Recv(bytes.data(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  Reader reader(bytes);
  return decode<T>(reader);
}

/// MPI's own wait would spin, on a core that another rank may be simulating on.
template <class T>
T receive(int rank) {
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(500))) {
    if (std::optional<T> value = try_receive<T>(rank)) return *value;
  }
}

class RankWorker final : public Worker {
 public:
  explicit RankWorker(int rank) : rank_(rank) {}
  ~RankWorker() override {
    if (busy_) receive<Answer>(rank_);
    send_value(rank_, Order());
  }

  void begin(Assignment assignment) override {
    busy_ = true;
    send_value(rank_, Order(assignment));
  }
  std::optional<std::vector<Measurement>> take_result() override {
    std::optional<Answer> answer = try_receive<Answer>(rank_);
    if (!answer) return std::nullopt;
    busy_ = false;
    if (!*answer) throw std::bad_alloc();
    return std::move(*answer);
  }

 private:
  int rank_;
  bool busy_ = false;
};

}  // namespace

Workers rank_workers(const World& world) {
  Workers workers;
  for (int rank = 1; rank < world.size(); ++rank) workers.push_back(std::make_unique<RankWorker>(rank));
  return workers;
}

void serve_tasks(const Task& task) {
  while (const auto order = receive<Order>(0)) {
    Answer answer;
    try {
      answer = task(*order);
    } catch (const std::bad_alloc&) {
      answer.reset();
    }
    send_value(0, answer);
  }
}

}  // namespace dmebench::mpi
