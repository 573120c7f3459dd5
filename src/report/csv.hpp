#pragma once

#include <span>
#include <string>

#include "report/summary.hpp"

namespace dmebench {

/// One header and a row for each point, with every figure that any of them has.
std::string sections_csv(std::span<const Section> sections, bool in_message_times);

}  // namespace dmebench
