#include "bench/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace dmebench::bench {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

ProgressBar::~ProgressBar() {
  if (drawn_ != began_) terminal_ << kEraseLine;
}

void ProgressBar::begin_step(std::string_view name) {
  constexpr std::size_t kWidth = 16;
  const std::size_t done = std::min(done_++, steps_);
  const Clock::time_point now = Clock::now();
  // Drawing wakes the terminal, which takes a core from the ranks.
  if (!terminal_.is_open() || now - drawn_ < std::chrono::milliseconds(250)) return;
  drawn_ = now;
  const auto spent = static_cast<std::size_t>(std::chrono::ceil<std::chrono::milliseconds>(now - began_).count());
  const std::string left = done == 0 ? "" : fmt::format("{} s left", (spent * (steps_ - done) / done / 1000) + 1);
  terminal_ << fmt::format("{}[{:<{}}] {:>3}% {:>11}  {:.42}", kEraseLine, std::string(kWidth * done / steps_, '#'),
                           kWidth, 100 * done / steps_, left, name.substr(name.find('/') + 1))
            << std::flush;
}

}  // namespace dmebench::bench
