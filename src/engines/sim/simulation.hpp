#pragma once

#include <memory>
#include <optional>

#include "experiment/engine.hpp"

namespace dmebench::sim {

/// Runs every site of the experiment in this process, in virtual time. Nothing if it was interrupted.
std::optional<Outcome> simulate(std::unique_ptr<Experiment> experiment);

class SimEngine final : public Engine {
 public:
  /// An InputError, with the estimate, if a point cannot fit in memory.
  explicit SimEngine(std::span<const Point> points);

  /// Threads may call it at once.
  std::optional<Outcome> run(std::size_t point, Trial trial) override;
  [[nodiscard]] Provenance provenance() const override { return local_provenance(); }

  /// How many points the cores and the memory can take at once.
  [[nodiscard]] std::size_t room() const { return room_; }

 private:
  std::span<const Point> points_;
  std::size_t room_;
};

}  // namespace dmebench::sim
