#pragma once

#include <functional>
#include <span>

#include "engines/mpi/world.hpp"
#include "experiment/engine.hpp"

namespace dmebench::mpi {

/// Collective. Calls `direct` at the first rank, while the others run the points that it asks for. Every rank must
/// have the same `points`.
void run_on_ranks(const World& world, std::span<const Point> points, Placement placement,
                  const std::function<void(Engine&)>& direct);

}  // namespace dmebench::mpi
