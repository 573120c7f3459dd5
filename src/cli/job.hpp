// Gets an engine for some points: the simulator, the ranks of this launch, or ranks started for the purpose.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engines/mpi/world.hpp"
#include "experiment/engine.hpp"
#include "experiment/worker.hpp"
#include "families/option.hpp"

namespace dmebench::cli {

struct Job {
  std::vector<Point> points;
  /// Ranks that read different input files would run different points, so they compare this.
  Settings settings;
  mpi::Placement placement = mpi::Placement::pack;
  /// Throws if the output cannot be written. Called once, before any ranks are started or timed.
  std::function<void()> check_output;
  /// Called in one process only. The workers run `simulate`, and there are none on MPI.
  std::function<Exit(Engine&, std::span<const Point>, Workers&)> direct;
  /// For a job whose simulated points may run side by side.
  std::function<std::vector<Measurement>(Engine&, Assignment, const Point&)> simulate;
};

/// Says whether the text of --engine asks for the simulator.
bool is_simulated(const OptionText& engine);

/// `plan` is called in every process. It is given the number of ranks, if a launcher has fixed it.
Exit run_job(bool simulated, const std::function<Job(std::optional<int> ranks)>& plan);

}  // namespace dmebench::cli
