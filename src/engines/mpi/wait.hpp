#pragma once

#include <mpi.h>
#include <sched.h>

#include "dmebench/types.hpp"

namespace dmebench::mpi {

/// Spins on `done` for a moment, and then yields between tries, since what it waits for may need this core.
void spin_until(auto done) {
  constexpr int kSpins = 200;
  for (int tries = 0; !done(); ++tries) {
    if (tries >= kSpins) {
      tries = kSpins;
      sched_yield();
    }
  }
}

inline bool is_complete(MPI_Request& request, MPI_Status* status = MPI_STATUS_IGNORE) {
  int complete = 0;
  MPI_Test(&request, &complete, status);
  return complete != 0;
}

inline void await(MPI_Request& request) {
  spin_until([&] { return is_complete(request); });
}

/// A private copy of MPI_COMM_WORLD.
class Communicator : Pinned {
 public:
  Communicator() {
    MPI_Request request{};
    MPI_Comm_idup(MPI_COMM_WORLD, &handle_, &request);
    await(request);
  }
  ~Communicator() { MPI_Comm_free(&handle_); }

  [[nodiscard]] MPI_Comm get() const { return handle_; }

 private:
  MPI_Comm handle_{};
};

}  // namespace dmebench::mpi
