#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "model/mutex/plan.hpp"

namespace dmebench {

/// Every site's algorithm after many lone requests, served in this process and off the clock. A run that starts from
/// there measures the steady cost of an algorithm that adapts, and not that of its first arrangement.
class Rehearsal {
 public:
  explicit Rehearsal(const MutexPlan& plan);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

  [[nodiscard]] const MutexAlgorithm& algorithm(SiteId site) const;

 private:
  class Player;
  struct Cue {
    SiteId from;
    SiteId to;
    MessageType type;
    std::vector<std::byte> payload;
  };

  void deliver_all();

  std::vector<std::unique_ptr<Player>> players_;
  std::deque<Cue> cues_;
};

}  // namespace dmebench
