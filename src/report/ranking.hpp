// Who wins, by which measure, and how sure that is.
#pragma once

#include <string>

#include "report/summary.hpp"

namespace dmebench::report {

/// Chooses the contest's measure, sorts its rows and marks the winners. Flawed, failed and drifting rows never win.
void rank(const Section& section, Contest& contest);

/// The name, with "(flawed)" if it is.
std::string marked_name(const Row& row);
/// "raymond", "a tie of lamport and raymond" or "none", with any doubt. Empty if there was only one algorithm.
std::string winners(const Contest& contest, std::size_t most_named);

}  // namespace dmebench::report
