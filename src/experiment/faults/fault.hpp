#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "dmebench/site_set.hpp"

namespace dmebench::faults {

enum class FaultKind : std::uint8_t { crash_holder, crash_idle, crash, lose_token, pause_holder };

struct Fault {
  FaultKind kind = FaultKind::crash;
  /// The site that it strikes. Only `crash` has one before it is planted.
  SiteId victim = 0;
  /// It strikes then, or at the victim's first entry or passing of the token from then on.
  std::optional<Duration> at;
  Duration pause{};

  /// "crash-holder", "crash:3" or "pause-holder:1s", with "@20ms" after it to set the time.
  static Fault parse(std::string_view text);
  [[nodiscard]] std::string name() const;
};

/// The faults of one run, and how its sites detect them.
struct FaultPlan {
  std::vector<Fault> faults;
  Duration suspect_after{};
  /// With faults, a run goes by the clock, since a count of entries may be lost with a site.
  Duration warm_until{};
  /// By then, an algorithm that recovers has done so.
  Duration steady_from{};
  Duration end{};

  /// A site is suspected after this many heartbeat periods of silence.
  static constexpr int kPeriodsToSuspect = 8;
  [[nodiscard]] Duration heartbeat_period() const { return std::max(suspect_after / kPeriodsToSuspect, Duration(1)); }
};

struct Span {
  Duration from{};
  Duration to{};

  [[nodiscard]] Duration length() const { return to - from; }
};

/// What the filters of one process saw.
struct FaultLog {
  /// When each fault struck, for those that did.
  std::vector<Duration> strikes;
  std::vector<Span> pauses;
  /// When a site first suspected another, or missed a message.
  Duration first_detection = Duration::max();
  /// The sites that any other suspected at any time.
  SiteSet suspected;
  std::uint64_t heartbeats = 0;

  void merge(const FaultLog& other);
};

}  // namespace dmebench::faults
