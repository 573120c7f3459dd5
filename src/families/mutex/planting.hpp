#pragma once

#include "families/mutex/plan.hpp"

namespace dmebench::mutex {

/// Long enough that a slow message, a long critical section or a busy machine does not look like a crash.
Duration default_suspect_after(const MutexPlan& plan);

/// Gives each fault a victim and a time, and the run its length. Call it once the rest of the plan is set.
/// An InputError if there are too few sites.
void plant_faults(MutexPlan& plan, std::vector<faults::Fault> faults);

}  // namespace dmebench::mutex
