#pragma once

#include <map>
#include <string>
#include <vector>

#include "dmebench/types.hpp"
#include "engines/mpi/binding.hpp"
#include "engines/mpi/world.hpp"
#include "os/cpu_claims.hpp"
#include "results/record.hpp"

namespace dmebench::mpi {

/// Where the ranks are. Every rank has a site's number for the whole launch, and a point of N sites uses the first N.
class Topology {
 public:
  /// Collective. It binds this rank to its CPU.
  Topology(const World& world, Placement placement);

  [[nodiscard]] SiteId self() const { return self_; }
  [[nodiscard]] SiteId size() const { return static_cast<SiteId>(rank_of_site_.size()); }
  [[nodiscard]] int rank_of(SiteId site) const { return rank_of_site_[site]; }
  [[nodiscard]] SiteId site_of(int rank) const { return site_of_rank_[rank]; }
  [[nodiscard]] const std::vector<Binding>& bindings() const { return bindings_; }

  // Each of these is named by the first site that shares it.
  [[nodiscard]] const std::vector<int>& hosts() const { return host_; }
  [[nodiscard]] SiteId clock_of(SiteId site) const { return clock_[site]; }
  [[nodiscard]] SiteId cpu_of(SiteId site) const { return cpu_[site]; }

  [[nodiscard]] int host_count(SiteId sites) const;
  /// Says whether any two of the first `sites` share a CPU of the machine that `site` is on.
  [[nodiscard]] bool crowded(SiteId site, SiteId sites) const;
  /// A site among the first `sites` that is on another host than site 0, or failing that on another core.
  [[nodiscard]] SiteId far_site(SiteId sites) const;

  void describe(Provenance& launch) const;
  /// Adds the figures that say how the first `sites` sit on their machines.
  void describe(SiteId sites, std::map<std::string, double>& figures) const;

 private:
  SiteId self_ = 0;
  std::vector<int> rank_of_site_;
  std::vector<SiteId> site_of_rank_;
  std::vector<Binding> bindings_;
  std::vector<std::string> host_names_;
  std::vector<int> host_;
  std::vector<int> clock_;
  std::vector<int> cpu_;
  /// What the ranks were allowed, over all machines.
  int cores_ = 0;
  int threads_ = 0;
  /// False if a kernel refused.
  bool bound_ = false;
  os::CpuClaims claims_;
};

}  // namespace dmebench::mpi
