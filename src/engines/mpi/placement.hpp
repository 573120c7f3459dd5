#pragma once

#include <cstdint>

namespace dmebench {

/// Which ranks a point with fewer sites than ranks takes: those of the fewest hosts, or one from each host in turn.
enum class Placement : std::uint8_t { pack, spread };

}  // namespace dmebench
