#pragma once

#include <memory>

#include "model/mutex/load.hpp"
#include "model/mutex/tally.hpp"

namespace dmebench {

/// A mutex site inside what the plan has for it: faults, heartbeats, and a log of the lock's generations.
std::unique_ptr<SiteProgram> make_faulty_site(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load,
                                              Host& host, Tally& tally);

}  // namespace dmebench
