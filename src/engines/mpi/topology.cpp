#include "engines/mpi/topology.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "dmebench/codec.hpp"
#include "os/machine.hpp"

namespace dmebench::mpi {
namespace {

struct Whereabouts {
  std::string host;
  std::string machine;
  /// A time namespace shifts the monotonic clock, so one machine does not mean one clock.
  std::string clock_offsets;
  std::vector<int> cpus;
};

std::vector<Whereabouts> gather_whereabouts(const World& world) {
  const std::string boot = os::system_file("/proc/sys/kernel/random/boot_id");
  Writer writer;
  encode(writer, Whereabouts{os::host_name(), boot.empty() ? os::host_name() : boot,
                             os::system_file("/proc/self/timens_offsets"), os::allowed_cpus()});
  std::vector<Whereabouts> all;
  for (const std::string& text : world.exchange({reinterpret_cast<char*>(writer.data()), writer.bytes().size()})) {
    Reader reader(std::as_bytes(std::span(text)));
    all.push_back(decode<Whereabouts>(reader));
  }
  return all;
}

std::vector<int> order_ranks(const std::vector<Whereabouts>& ranks, Placement placement) {
  std::map<std::string, std::pair<int, int>> first_and_count;
  std::vector<std::pair<int, int>> keys;
  for (const Whereabouts& rank : ranks) {
    auto& [first, count] = first_and_count.try_emplace(rank.host, static_cast<int>(keys.size()), 0).first->second;
    keys.push_back(placement == Placement::pack ? std::pair(first, count) : std::pair(count, first));
    ++count;
  }
  std::vector<int> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int rank) { return keys[rank]; });
  return order;
}

}  // namespace

Topology::Topology(const World& world, Placement placement)
    : site_of_rank_(world.size()), cpus_of_machine_(world.size()) {
  const std::vector<Whereabouts> ranks = gather_whereabouts(world);
  rank_of_site_ = order_ranks(ranks, placement);
  std::map<std::string, SiteId> first_site;
  for (SiteId site = 0; site < size(); ++site) {
    const Whereabouts& where = ranks[rank_of(site)];
    const auto first_with = [&](const std::string& key) { return first_site.try_emplace(key, site).first->second; };
    site_of_rank_[rank_of(site)] = site;
    host_names_.push_back(where.host);
    host_.push_back(first_with("host " + where.machine + where.host));
    machine_.push_back(first_with("machine " + where.machine));
    clock_.push_back(first_with("clock " + where.machine + where.clock_offsets));
    std::vector<int> cpus;
    std::ranges::set_union(cpus_near(site), where.cpus, std::back_inserter(cpus));
    cpus_of_machine_[machine_[site]] = cpus;
  }
  self_ = site_of(world.rank());
}

int Topology::host_count(SiteId sites) const {
  int count = 0;
  for (SiteId site = 0; site < sites; ++site) count += host_[site] == site ? 1 : 0;
  return count;
}

int Topology::core_count() const {
  std::size_t count = 0;
  for (const std::vector<int>& cpus : cpus_of_machine_) count += cpus.size();
  return static_cast<int>(count);
}

std::size_t Topology::neighbours(SiteId site, SiteId sites) const {
  return std::count(machine_.begin(), machine_.begin() + sites, machine_[site]);
}

bool Topology::crowded(SiteId site, SiteId sites) const { return neighbours(site, sites) > cpus_near(site).size(); }

bool Topology::crowded_anywhere(SiteId sites) const {
  for (SiteId site = 0; site < sites; ++site) {
    if (machine_[site] == site && crowded(site, sites)) return true;
  }
  return false;
}

std::optional<std::size_t> Topology::core_of(SiteId site) const {
  if (!crowded(site, size())) return std::nullopt;
  // Dealt round, since the lock most often goes on to the next site, and its core can then have it ready.
  return neighbours(site, site) % cpus_near(site).size();
}

SiteId Topology::far_site(SiteId sites) const { return host_[sites - 1] == 0 ? 1 : sites - 1; }

}  // namespace dmebench::mpi
