#pragma once

#include "model/experiment.hpp"
#include "model/mutex/plan.hpp"
#include "model/mutex/tally.hpp"

namespace dmebench {

/// Turns what all the sites saw into a verdict and the figures of docs/metrics.md.
Measurement measure(const MutexPlan& plan, const Tally& tally, Ending ending);

/// Messages per entry, where theory has a figure for this plan.
Prediction predicted_messages(const MutexPlan& plan);

}  // namespace dmebench
