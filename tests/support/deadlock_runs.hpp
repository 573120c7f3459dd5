// Deadlock workloads and runs in the simulator, in few words.
#pragma once

#include <array>
#include <string>

#include "model/deadlock/plan.hpp"
#include "model/record.hpp"

namespace dmebench::test {

inline constexpr std::array kModels{WaitModel::all, WaitModel::any};

/// An even seed adds jitter.
DeadlockPlan plan_for(Workload workload, SiteId sites, std::uint64_t seed = 1);
DeadlockPlan built_in(const WorkloadShape& shape, SiteId sites, std::uint64_t seed = 1);
/// From a file's rows, without its header.
Workload graph(const std::string& rows, WaitModel model = WaitModel::all);
Workload schedule(const std::string& rows, WaitModel model = WaitModel::all);

struct Result : Measurement {
  double operator[](const std::string& figure) const { return figures.contains(figure) ? figures.at(figure) : 0; }
  [[nodiscard]] const std::string& victims() const { return texts.at("victims"); }
};
Result run(DeadlockPlan plan, std::string_view method);

}  // namespace dmebench::test
