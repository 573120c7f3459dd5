#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dmebench/types.hpp"
#include "engines/mpi/world.hpp"

namespace dmebench::mpi {

/// Where the ranks are. Every rank has a site's number for the whole launch, and a point of N sites uses the first N.
class Topology {
 public:
  Topology(const World& world, Placement placement);

  [[nodiscard]] SiteId self() const { return self_; }
  [[nodiscard]] SiteId size() const { return static_cast<SiteId>(rank_of_site_.size()); }
  [[nodiscard]] int rank_of(SiteId site) const { return rank_of_site_[site]; }
  [[nodiscard]] SiteId site_of(int rank) const { return site_of_rank_[rank]; }

  // Each of these is named by the first site that shares it.
  [[nodiscard]] const std::vector<int>& hosts() const { return host_; }
  [[nodiscard]] SiteId clock_of(SiteId site) const { return clock_[site]; }

  [[nodiscard]] const std::vector<std::string>& host_names() const { return host_names_; }
  [[nodiscard]] int host_count(SiteId sites) const;
  /// Over all machines.
  [[nodiscard]] int core_count() const;

  /// The CPUs of the site's machine that any rank may use.
  [[nodiscard]] const std::vector<int>& cpus_near(SiteId site) const { return cpus_of_machine_[machine_[site]]; }
  /// Says whether the first `sites` outnumber the cores of the machine that `site` is on.
  [[nodiscard]] bool crowded(SiteId site, SiteId sites) const;
  [[nodiscard]] bool crowded_anywhere(SiteId sites) const;
  /// Which of cpus_near() the site should keep to. Nothing if every rank has a core, and the launcher's binding stands.
  [[nodiscard]] std::optional<std::size_t> core_of(SiteId site) const;
  /// A site among the first `sites` that is on another host than site 0, or failing that on another core.
  [[nodiscard]] SiteId far_site(SiteId sites) const;

 private:
  [[nodiscard]] std::size_t neighbours(SiteId site, SiteId sites) const;

  SiteId self_ = 0;
  std::vector<int> rank_of_site_;
  std::vector<SiteId> site_of_rank_;
  std::vector<std::string> host_names_;
  std::vector<int> host_;
  /// Containers with different host names can share one kernel, and so its cores.
  std::vector<int> machine_;
  std::vector<int> clock_;
  std::vector<std::vector<int>> cpus_of_machine_;
};

}  // namespace dmebench::mpi
