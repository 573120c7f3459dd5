#pragma once

#include "families/family.hpp"

namespace dmebench::mutex {

Family family();

// Its parts, each in a file of its own.
const report::Schema& schema();
std::unique_ptr<Sweeping> sweeping();
std::unique_ptr<Tracing> tracing();
std::unique_ptr<Checking> checking();
diagrams::Diagram draw_scenario(const std::string& file, const OptionText& algorithm);

}  // namespace dmebench::mutex
