#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace dmebench {

/// One line on standard error, which is erased at the end.
class ProgressBar {
 public:
  ProgressBar(std::size_t steps, bool shown) : steps_(steps), shown_(shown) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void begin_step(std::string_view name);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t steps_;
  bool shown_;
  std::size_t done_ = 0;
  Clock::time_point began_ = Clock::now();
  Clock::time_point drawn_;
};

}  // namespace dmebench
