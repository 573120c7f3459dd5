// Runs a DeadlockSite on an engine: it adds time, the log and the counts.
#pragma once

#include "model/deadlock/findings.hpp"

namespace dmebench {

/// The site adds its findings to `findings` when it stops.
std::unique_ptr<SiteProgram> make_site_runner(SiteId self, const DeadlockPlan& plan, Host& host, Duration backoff,
                                              std::vector<SiteFindings>& findings);

}  // namespace dmebench
