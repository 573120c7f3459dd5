#pragma once

#include "families/mutex/piggyback.hpp"

namespace dmebench::mutex {

/// Numbers one site's entries by what the piggybacks have told it. The numbers of all sites come out as 1, 2, 3...
/// exactly if each entry causally follows the exit before it, so the check needs no clock.
class SafetyMonitor {
 public:
  /// What the site's messages carry. A load keeps the phase of the run in it.
  [[nodiscard]] Piggyback& latest() { return latest_; }
  [[nodiscard]] std::uint64_t entries() const { return entries_; }
  /// Of the site's last entry.
  [[nodiscard]] std::uint64_t number() const { return number_; }

  void learn(Bytes message) { (latest_.is_of_older_generation_than(message) ? early_ : latest_).learn(message); }

  void enter() {
    number_ = latest_.number + 1;
    ++entries_;
  }

  void leave(Duration requested, Duration now) {
    if (number_ >= latest_.number) {  // unless a rival has entered meanwhile
      latest_.number = number_;
      latest_.exit_time = now;
      latest_.hops = 0;
    }
    latest_.latest_request = std::max(latest_.latest_request, requested);
  }

  void begin_generation(std::uint32_t generation) {
    latest_ = {.number = std::uint64_t{generation} << Piggyback::kPlaceBits, .phase = kFirstBatch};
    if (Piggyback::generation_of(early_.number) == generation) latest_ = early_;
  }

 private:
  Piggyback latest_;
  /// The latest that was heard of a generation that this site has yet to begin.
  Piggyback early_;
  std::uint64_t entries_ = 0;
  std::uint64_t number_ = 0;
};

}  // namespace dmebench::mutex
