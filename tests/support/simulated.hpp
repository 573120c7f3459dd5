#pragma once

#include <string_view>

#include "experiment/engine.hpp"
#include "families/mutex/plan.hpp"
#include "families/mutex/tally.hpp"

namespace dmebench::test {

inline constexpr Duration kT = std::chrono::microseconds(10);

/// Every site requests, and both T and E are kT.
mutex::MutexPlan plan_for(const MutexInfo& algorithm, SiteId sites, LoadKind load, std::uint64_t entries);
mutex::MutexPlan plan_for(std::string_view algorithm, SiteId sites, LoadKind load, std::uint64_t entries);

struct Simulated {
  Measurement measurement;
  mutex::Tally tally;

  double operator[](const std::string& figure) const { return measurement.figures.at(figure); }
  [[nodiscard]] bool has(const std::string& figure) const { return measurement.figures.contains(figure); }
};

Simulated simulate_plan(mutex::MutexPlan plan);

}  // namespace dmebench::test
