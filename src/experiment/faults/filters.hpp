// The filters that stand round a site of any family when it can fail.
#pragma once

#include <functional>

#include "experiment/faults/fault.hpp"
#include "experiment/faults/site_filter.hpp"

namespace dmebench::faults {

/// One site of a run with faults.
struct FallibleSite {
  SiteId self;
  SiteId sites;
  const FaultPlan* plan;
  FaultLog* log;
};

/// Ends the run once the plan's time is up and every site has done its share.
std::unique_ptr<SiteFilter> make_timed_ending(const FallibleSite& site, Host& outer);
/// Strikes the site with those of the plan's faults whose victim it is.
std::unique_ptr<SiteFilter> make_fault_injector(const FallibleSite& site, Host& outer);
/// The failure detector, and the only way that a site learns of another's fault.
std::unique_ptr<SiteFilter> make_heartbeats(const FallibleSite& site, Host& outer);

/// What `make_site` makes, inside the filters that the plan calls for.
std::unique_ptr<SiteProgram> with_filters(const FallibleSite& site, bool heartbeats, Host& host,
                                          const std::function<std::unique_ptr<SiteProgram>(Host&)>& make_site);

}  // namespace dmebench::faults
