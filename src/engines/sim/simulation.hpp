#pragma once

#include <memory>
#include <optional>

#include "model/engine.hpp"

namespace dmebench {

/// Runs every site of the experiment in this process, in virtual time. Nothing if it was interrupted.
std::optional<Outcome> simulate(std::unique_ptr<Experiment> experiment);

}  // namespace dmebench
