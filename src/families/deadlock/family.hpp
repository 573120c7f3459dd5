#pragma once

#include "families/family.hpp"

namespace dmebench::deadlock {

Family family();

// Its parts, each in a file of its own.
const report::Schema& schema();
std::unique_ptr<Sweeping> sweeping();
std::unique_ptr<Tracing> tracing();
std::unique_ptr<Checking> checking();

}  // namespace dmebench::deadlock
