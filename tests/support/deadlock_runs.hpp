// Deadlock workloads and runs in the simulator, in few words.
#pragma once

#include <array>
#include <string>

#include "families/deadlock/plan.hpp"
#include "results/record.hpp"

namespace dmebench::test {

inline constexpr std::array kModels{WaitModel::all, WaitModel::any};

/// An even seed adds jitter.
deadlock::DeadlockPlan plan_for(deadlock::Workload workload, SiteId sites, std::uint64_t seed = 1);
deadlock::DeadlockPlan built_in(const deadlock::WorkloadShape& shape, SiteId sites, std::uint64_t seed = 1);
/// From a file's rows, without its header.
deadlock::Workload graph(const std::string& rows, WaitModel model = WaitModel::all);
deadlock::Workload schedule(const std::string& rows, WaitModel model = WaitModel::all);

struct Result : Measurement {
  double operator[](const std::string& figure) const { return figures.contains(figure) ? figures.at(figure) : 0; }
  [[nodiscard]] const std::string& victims() const { return texts.at("victims"); }
};
Result run(deadlock::DeadlockPlan plan, std::string_view method);

}  // namespace dmebench::test
