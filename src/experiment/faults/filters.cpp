#include "experiment/faults/filters.hpp"

namespace dmebench::faults {

std::unique_ptr<SiteProgram> with_filters(const FallibleSite& site, bool heartbeats, Host& host,
                                          const std::function<std::unique_ptr<SiteProgram>(Host&)>& make_site) {
  std::vector<std::unique_ptr<SiteFilter>> filters;
  const auto innermost = [&]() -> Host& { return filters.empty() ? host : *filters.back(); };
  if (!site.plan->faults.empty()) {
    filters.push_back(make_timed_ending(site, innermost()));
    filters.push_back(make_fault_injector(site, innermost()));
  }
  if (heartbeats) filters.push_back(make_heartbeats(site, innermost()));

  std::unique_ptr<SiteProgram> program = make_site(innermost());
  for (; !filters.empty(); filters.pop_back()) {
    filters.back()->wrap(std::move(program));
    program = std::move(filters.back());
  }
  return program;
}

}  // namespace dmebench::faults
