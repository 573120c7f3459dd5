#include "engines/sim/sim_engine.hpp"

#include "engines/sim/simulation.hpp"
#include "model/crash_note.hpp"
#include "model/error.hpp"
#include "model/machine.hpp"
#include "model/text.hpp"

namespace dmebench {

SimEngine::SimEngine(std::span<const Point> points) : points_(points) {
  constexpr double kGibibyte = 1 << 30;
  const double available = available_memory();
  for (const Point& point : points) {
    const double needed = point.make({})->memory_estimate();
    if (needed > available) {
      throw InputError("{} would need about {:.1f} GiB of memory, and {:.1f} GiB is available", point.key.name(),
                       needed / kGibibyte, available / kGibibyte);
    }
  }
}

std::optional<Outcome> SimEngine::run(std::size_t point, int repetition) {
  const CrashNote note(points_[point].key.name());
  std::optional<Outcome> outcome = simulate(points_[point].make({.repetition = repetition}));
  if (outcome) outcome->measurement.figures["message_us"] = microseconds(outcome->experiment->network().mean_delay());
  return outcome;
}

}  // namespace dmebench
