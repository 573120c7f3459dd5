// The words round a table: what was run, who won, and what a reader must know before quoting a figure.
#pragma once

#include <string>
#include <vector>

#include "report/summary.hpp"

namespace dmebench::report {

/// "hold 10us, seed 1"
std::string settings_text(const Settings& settings);
/// "16 ranks on 1 host with 2 cores (processor), commit 1a2b3c"
std::string machine_text(const Section& section);
std::string section_title(const Section& section);
/// "high load"
std::string workload_text(const Section& section, const std::string& workload);
std::string contest_caption(const Section& section, const Contest& contest);
/// What the marks on winners mean, for those that the section uses.
std::vector<std::string> ranking_notes(const Section& section);
/// Those, then the figures' limits, the flaws and the failures.
std::vector<std::string> section_notes(const Section& section);

}  // namespace dmebench::report
