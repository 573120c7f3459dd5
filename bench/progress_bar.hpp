#pragma once

#include <chrono>
#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>

#include "dmebench/types.hpp"

namespace dmebench::bench {

/// One line, which is erased at the end. It goes straight to the terminal, since Open MPI 5 relays only whole lines.
class ProgressBar : Pinned {
 public:
  ProgressBar(std::size_t steps, const std::string& terminal) : steps_(steps), terminal_(terminal) {}
  ~ProgressBar();

  void begin_step(std::string_view name);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t steps_;
  std::ofstream terminal_;
  std::size_t done_ = 0;
  Clock::time_point began_ = Clock::now();
  Clock::time_point drawn_ = began_;
};

}  // namespace dmebench::bench
