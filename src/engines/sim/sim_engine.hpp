#pragma once

#include <span>

#include "model/engine.hpp"

namespace dmebench {

class SimEngine final : public Engine {
 public:
  /// An InputError, with the estimate, if a point cannot fit in memory.
  explicit SimEngine(std::span<const Point> points);

  std::optional<Outcome> run(std::size_t point, int repetition) override;
  [[nodiscard]] Provenance provenance() const override { return local_provenance(); }

 private:
  std::span<const Point> points_;
};

}  // namespace dmebench
