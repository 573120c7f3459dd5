// Simulated points, shared out over the ranks of a launch.
#pragma once

#include "engines/mpi/world.hpp"
#include "experiment/worker.hpp"

namespace dmebench::mpi {

/// At the first rank: a worker for each of the others, which is dismissed when it is destroyed.
Workers rank_workers(const World& world);
/// At each other rank: runs the tasks that the first asks for.
void serve_tasks(const Task& task);

}  // namespace dmebench::mpi
