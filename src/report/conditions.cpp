#include "report/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dmebench::report {

bool disturbed(const Row& row) {
  const auto count = static_cast<std::size_t>(std::ranges::count(row.values("disturbed"), 1));
  return count > 0 && 3 * count >= row.samples.size();
}

void note_disturbance(std::span<const Row* const> rows, std::vector<std::string>& notes) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> names;
  double worst = 0;
  for (const Row* row : rows) {
    if (!disturbed(*row)) continue;
    names.push_back(fmt::format("{} (N = {}, {})", row->point.algorithm, row->point.sites, row->point.workload));
    for (const double share : row->values("competing_load")) worst = std::max(worst, share);
  }
  if (names.empty()) return;
  const std::string which = names.size() <= kMostNamed ? fmt::to_string(fmt::join(names, ", "))
                                                       : fmt::format("{} of {} rows", names.size(), rows.size());
  notes.push_back(
      fmt::format("Disturbed: other programs or a hypervisor took up to {:.0f}% of a core in {}, so those times are "
                  "too long. Run again on a quiet machine.",
                  100 * worst, which));
}

}  // namespace dmebench::report
