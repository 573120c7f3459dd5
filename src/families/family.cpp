#include "families/family.hpp"

#include "base/limits.hpp"

namespace dmebench::inline families {

void require_sweep_size(std::size_t points) {
  if (points > limits::kPoints)
    throw InputError("the sweep has {} points, and the limit is {}", points, limits::kPoints);
}

SiteId TraceContext::sites(std::optional<SiteId> file_sites) const {
  const SiteId count = given_sites.value_or(file_sites.value_or(usual_sites));
  return static_cast<SiteId>(parse_count(std::to_string(count), "--sites", 1, limits::kDrawnSites));
}

}  // namespace dmebench::inline families
