#pragma once

#include <chrono>
#include <ctime>

#include "model/clock_model.hpp"

namespace dmebench {

inline Duration local_time() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

/// Time since the start of a run, on the first rank's clock.
struct RunClock {
  ClockModel model;
  Duration origin{};

  [[nodiscard]] Duration now() const { return model.to_reference(local_time()) - origin; }
};

}  // namespace dmebench
