#include "engines/mpi/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "base/limits.hpp"

namespace dmebench::mpi {
namespace {

using Cores = std::vector<os::Core>;

std::size_t cpus_within(const os::Quota& quota) {
  return quota.cpus == 0 ? SIZE_MAX : std::max<std::size_t>(static_cast<std::size_t>(quota.cpus), 1);
}

/// The cores that any rank may use. A CPU that hwloc does not know counts as a core.
Cores usable_cores(const os::Machine& machine, std::span<const Allowance> ranks) {
  std::set<int> cpus;
  for (const Allowance& rank : ranks) cpus.insert(rank.cpus.begin(), rank.cpus.end());
  Cores cores;
  for (const os::Core& core : machine.cores) {
    std::size_t allowed = 0;
    for (const int cpu : core.cpus) allowed += cpus.erase(cpu);
    if (allowed > 0) cores.push_back(core);
  }
  for (const int cpu : cpus) cores.push_back({.cpus = {cpu}});
  return cores;
}

/// Best first. Home is the first NUMA node, of those that the first rank may use, that has room for most ranks.
void order_by_preference(Cores& cores, std::span<const Allowance> ranks, const Rivals& rivals) {
  const auto rivalry = [&](const os::Core& core) {
    const auto has = [&](const std::set<int>& cpus) {
      return std::ranges::any_of(core.cpus, [&](int cpu) { return cpus.contains(cpu); });
    };
    return (has(rivals.claimed) ? 2 : 0) + (has(rivals.busy) ? 1 : 0);
  };
  const Allowance& first = ranks.front();
  const std::size_t needed = std::min(ranks.size(), cpus_within(first.quota));
  std::map<int, std::size_t> room;
  for (const os::Core& core : cores) {
    if (std::ranges::find_first_of(core.cpus, first.cpus) == core.cpus.end()) continue;
    std::size_t& free = room[core.numa_node];
    if (rivalry(core) == 0 && free < needed) ++free;
  }
  const int home = std::ranges::max_element(room, {}, [](const auto& node) { return node.second; })->first;
  std::ranges::stable_sort(
      cores, {}, [&](const os::Core& core) { return std::tuple(rivalry(core), core.kind, core.numa_node != home); });
}

/// Hands out CPUs, each time the least loaded.
class Dealer {
 public:
  /// In the order of merit: the ranks that had the CPU already, those that had its core, the core's place, the CPU.
  using Pick = std::tuple<int, int, std::size_t, int>;

  explicit Dealer(const Cores& cores) : ranks_on_core_(cores.size()) {
    for (std::size_t core = 0; core < cores.size(); ++core) {
      for (const int cpu : cores[core].cpus) cpus_[cpu].core = core;
    }
  }

  Pick deal(const Allowance& rank) {
    std::set<int>& of_group = cpus_of_group_[rank.quota.group];
    std::vector<int> within_quota;
    if (of_group.size() >= cpus_within(rank.quota)) {
      std::ranges::set_intersection(rank.cpus, of_group, std::back_inserter(within_quota));
    }
    const int cpu =
        std::ranges::min(within_quota.empty() ? rank.cpus : within_quota, {}, [&](int each) { return pick_of(each); });
    const Pick pick = pick_of(cpu);
    ++cpus_[cpu].ranks;
    ++ranks_on_core_[cpus_[cpu].core];
    of_group.insert(cpu);
    return pick;
  }

 private:
  struct Cpu {
    std::size_t core = 0;
    int ranks = 0;
  };

  [[nodiscard]] Pick pick_of(int number) const {
    const Cpu& cpu = cpus_.at(number);
    return {cpu.ranks, ranks_on_core_[cpu.core], cpu.core, number};
  }

  std::map<int, Cpu> cpus_;
  std::vector<int> ranks_on_core_;
  std::map<std::uint64_t, std::set<int>> cpus_of_group_;
};

std::string counted(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

std::vector<Binding> bind_ranks(const os::Machine& machine, std::span<const Allowance> ranks, const Rivals& rivals) {
  Cores cores = usable_cores(machine, ranks);
  order_by_preference(cores, ranks, rivals);

  // Those with least choice go first. The rest are dealt in turn, since a lock most often goes on to the next site,
  // whose core can then have it ready.
  std::vector<std::size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t rank) { return ranks[rank].cpus.size(); });
  Dealer dealer(cores);
  std::vector<Dealer::Pick> picks(ranks.size());
  for (const std::size_t rank : order) picks[rank] = dealer.deal(ranks[rank]);

  std::map<int, std::set<std::tuple<bool, Dealer::Pick, std::size_t>>> queues;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    queues[ranks[rank].host].emplace(rank != 0, picks[rank], rank);
  std::vector<Binding> bindings;
  for (const Allowance& place : ranks) {
    auto& queue = queues[place.host];
    const std::size_t rank = std::get<2>(queue.extract(queue.begin()).value());
    const auto [on_cpu, on_core, core, cpu] = picks[rank];
    bindings.push_back({ranks[rank].rank, ranks.front().rank, cpu, cores[core], ranks[rank].quota});
  }
  return bindings;
}

Footprint::Footprint(std::span<const Binding> sites) {
  std::set<std::pair<int, int>> seen_threads;
  std::set<std::pair<int, int>> seen_cores;
  std::set<std::pair<int, int>> seen_nodes;
  std::map<std::pair<int, std::uint64_t>, int> sharing_quota;
  for (const Binding& site : sites) {
    threads += seen_threads.emplace(site.machine, site.cpu).second ? 1 : 0;
    numa_nodes += seen_nodes.emplace(site.machine, site.core.numa_node).second ? 1 : 0;
    const bool own_core = seen_cores.emplace(site.machine, site.core.cpus.front()).second;
    cores += own_core ? 1 : 0;
    slow_cores += own_core && site.core.kind > 0 ? 1 : 0;
    const int sharing = ++sharing_quota[{site.machine, site.quota.group}];
    oversubscribed = oversubscribed || !own_core || (site.quota.cpus > 0 && sharing > site.quota.cpus);
  }
}

std::string Footprint::text() const {
  return fmt::format("{} of {}{} in {}", counted(threads, "thread"), counted(cores, "core"),
                     slow_cores > 0 ? fmt::format(" ({} slow)", slow_cores) : "", counted(numa_nodes, "NUMA node"));
}

int ranks_to_fill(const os::Machine& machine, const os::Quota& quota) {
  const std::size_t cores = std::min<std::size_t>(machine.count_cores(machine.allowed), cpus_within(quota));
  return std::clamp(static_cast<int>(cores), limits::kUsualSites, limits::kSelfLaunchedRanks);
}

}  // namespace dmebench::mpi
