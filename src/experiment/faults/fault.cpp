#include "experiment/faults/fault.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace dmebench::faults {
namespace {

const std::vector<std::string> kNames{"crash-holder", "crash-idle", "crash", "lose-token", "pause-holder"};

}  // namespace

Fault Fault::parse(std::string_view text) {
  Fault fault;
  if (const std::size_t at = text.find('@'); at != std::string_view::npos) {
    fault.at = parse_duration(text.substr(at + 1), "--fault");
    text = text.substr(0, at);
  }
  const std::size_t colon = text.find(':');
  const std::size_t kind = parse_choice(text.substr(0, colon), "--fault", kNames);
  fault.kind = static_cast<FaultKind>(kind);
  const bool takes_value = fault.kind == FaultKind::crash || fault.kind == FaultKind::pause_holder;
  if (takes_value != (colon != std::string_view::npos)) {
    const std::string_view value = fault.kind == FaultKind::crash ? ":SITE" : ":DURATION";
    throw InputError("--fault: write '{}' as {}{}", text, kNames[kind], takes_value ? value : "");
  }
  if (fault.kind == FaultKind::crash) {
    fault.victim = static_cast<SiteId>(parse_count(text.substr(colon + 1), "--fault crash", 0, limits::kSites - 1));
  } else if (fault.kind == FaultKind::pause_holder) {
    fault.pause = parse_duration(text.substr(colon + 1), "--fault pause-holder");
  }
  return fault;
}

std::string Fault::name() const {
  std::string text = kNames[static_cast<std::size_t>(kind)];
  if (kind == FaultKind::crash) text += ':' + std::to_string(victim);
  if (kind == FaultKind::pause_holder) text += ':' + format_duration(pause);
  return at ? text + '@' + format_duration(*at) : text;
}

void FaultLog::merge(const FaultLog& other) {
  strikes.insert(strikes.end(), other.strikes.begin(), other.strikes.end());
  other.suspected.for_each([&](SiteId site) { suspected.insert(site); });
  pauses.insert(pauses.end(), other.pauses.begin(), other.pauses.end());
  first_detection = std::min(first_detection, other.first_detection);
  heartbeats += other.heartbeats;
}

}  // namespace dmebench::faults
