#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench::mpi {

/// MPI, from MPI_Init to MPI_Finalize.
class World : Pinned {
 public:
  /// An InputError if a launcher started several tasks that MPI does not see as one job.
  World();
  ~World();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Every rank's text, at every rank.
  [[nodiscard]] std::vector<std::string> exchange(const std::string& mine) const;
  /// Throws, at every rank, the first of the ranks' errors that is not empty.
  void agree(const std::string& error) const;

 private:
  int rank_ = 0;
  int size_ = 1;
};

std::string mpi_library();

/// Open MPI yields in every empty poll when ranks outnumber cores. The engine decides that for itself, but MPI's
/// blocking calls need it. Does nothing under other MPIs.
void let_mpi_yield(bool yields);
bool mpi_can_yield();

/// Which ranks a point with fewer sites than ranks takes: those of the fewest hosts, or one from each host in turn.
enum class Placement : std::uint8_t { pack, spread };

}  // namespace dmebench::mpi
