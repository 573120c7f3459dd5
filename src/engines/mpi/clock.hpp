#pragma once

#include <chrono>

#include "model/clock_model.hpp"

namespace dmebench {

inline Duration local_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// Time since the start of a run, on the first rank's clock.
struct RunClock {
  ClockModel model;
  Duration origin{};

  [[nodiscard]] Duration now() const { return model.to_reference(local_time()) - origin; }
};

}  // namespace dmebench
