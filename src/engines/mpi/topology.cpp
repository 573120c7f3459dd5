#include "engines/mpi/topology.hpp"

#include <unistd.h>

#include <algorithm>
#include <numeric>
#include <thread>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "dmebench/codec.hpp"
#include "os/cpu_time.hpp"

namespace dmebench::mpi {
namespace {

struct Whereabouts {
  std::string host;
  /// Containers with different host names can share one kernel, and so its cores.
  std::string machine;
  /// A time namespace shifts the monotonic clock, so one machine does not mean one clock.
  std::string clock_offsets;
  /// As "0-63", since every rank gets every other's.
  std::string cpus;
  os::Quota quota;
};

/// What the first rank of a machine decides for it. The other ranks give an empty one.
struct MachinePlan {
  std::vector<Binding> bindings;
  int cores = 0;
  int threads = 0;
};

template <class T>
std::vector<T> gather(const World& world, const T& mine) {
  Writer writer;
  encode(writer, mine);
  std::vector<T> all;
  for (const std::string& text : world.exchange({reinterpret_cast<char*>(writer.data()), writer.bytes().size()})) {
    Reader reader(std::as_bytes(std::span(text)));
    all.push_back(decode<T>(reader));
  }
  return all;
}

Whereabouts own_whereabouts() {
  const std::string boot = os::system_file("/proc/sys/kernel/random/boot_id");
  return {os::host_name(), boot.empty() ? os::host_name() : boot, os::system_file("/proc/self/timens_offsets"),
          format_site_list(os::allowed_cpus()), os::cpu_quota()};
}

/// The CPUs that other programs are using, runs in other containers among them, whose claims cannot be seen. The
/// machine's other ranks sleep meanwhile, so as not to be taken for those.
std::set<int> find_busy_cpus(bool looks) {
  constexpr Duration kLook = 5 * os::kTick;
  if (!looks) {
    std::this_thread::sleep_for(kLook + os::kTick);
    return {};
  }
  std::map<int, os::CpuTimes> before = os::cpu_times();
  std::this_thread::sleep_for(kLook);
  std::set<int> busy;
  for (const auto& [cpu, times] : os::cpu_times()) {
    if (times.busy - before[cpu].busy > kLook / 2) busy.insert(cpu);
  }
  return busy;
}

MachinePlan plan_machine(int self, const std::vector<Whereabouts>& ranks, std::vector<int> order,
                         const os::CpuClaims& claims) {
  std::erase_if(order, [&](int rank) { return ranks[rank].machine != ranks[self].machine; });
  const bool has_choice = order.size() < static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN));
  const std::set<int> busy = has_choice ? find_busy_cpus(self == order.front()) : std::set<int>();
  if (self != order.front()) return {};

  std::vector<Allowance> allowances;
  std::map<std::string, int> hosts;
  std::set<int> all;
  for (const int rank : order) {
    const Whereabouts& where = ranks[rank];
    allowances.push_back({rank, hosts.try_emplace(where.host, rank).first->second,
                          parse_site_list(where.cpus, "a rank's CPUs", 0, limits::kSites), where.quota});
    all.insert(allowances.back().cpus.begin(), allowances.back().cpus.end());
  }
  const std::vector<int> cpus(all.begin(), all.end());
  const os::Machine machine = os::read_machine();
  MachinePlan plan{.cores = machine.count_cores(cpus), .threads = static_cast<int>(cpus.size())};
  claims.claim(cpus, [&](std::set<int> taken) {
    plan.bindings = bind_ranks(machine, allowances, {std::move(taken), busy});
    std::vector<int> chosen;
    for (const Binding& binding : plan.bindings)
      chosen.insert(chosen.end(), binding.core.cpus.begin(), binding.core.cpus.end());
    return chosen;
  });
  return plan;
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

Topology::Topology(const World& world, Placement placement) : site_of_rank_(world.size()) {
  const std::vector<Whereabouts> ranks = gather(world, own_whereabouts());
  const std::vector<int> order = order_ranks(ranks, placement);
  std::map<std::string, std::span<const Binding>> unplaced;
  const std::vector<MachinePlan> plans = gather(world, plan_machine(world.rank(), ranks, order, claims_));
  for (const int rank : order) {
    unplaced.try_emplace(ranks[rank].machine, plans[rank].bindings);
    cores_ += plans[rank].cores;
    threads_ += plans[rank].threads;
  }

  std::map<std::string, SiteId> first_site;
  for (SiteId site = 0; site < world.size(); ++site) {
    std::span<const Binding>& left = unplaced[ranks[order[site]].machine];
    const Binding& binding = bindings_.emplace_back(left.front());
    left = left.subspan(1);
    const Whereabouts& where = ranks[binding.rank];
    const auto first_with = [&](const std::string& key) {
      return first_site.try_emplace(where.machine + key, site).first->second;
    };
    rank_of_site_.push_back(binding.rank);
    site_of_rank_[binding.rank] = site;
    host_names_.push_back(where.host);
    host_.push_back(first_with(" host " + where.host));
    clock_.push_back(first_with(" clock " + where.clock_offsets));
    cpu_.push_back(first_with(" cpu " + std::to_string(binding.cpu)));
  }
  self_ = site_of(world.rank());
  bound_ = std::ranges::max(world.exchange(os::bind_to({bindings_[self_].cpu}) ? "" : "refused")).empty();
}

int Topology::host_count(SiteId sites) const {
  int count = 0;
  for (SiteId site = 0; site < sites; ++site) count += host_[site] == site ? 1 : 0;
  return count;
}

bool Topology::crowded(SiteId site, SiteId sites) const {
  for (SiteId other = 0; other < sites; ++other) {
    if (cpu_[other] != other && bindings_[other].machine == bindings_[site].machine) return true;
  }
  return false;
}

SiteId Topology::far_site(SiteId sites) const { return host_[sites - 1] == 0 ? 1 : sites - 1; }

void Topology::describe(Provenance& launch) const {
  launch.hosts = host_names_;
  launch.cores = cores_;
  launch.threads = threads_;
  launch.binding = bound_ ? Footprint(bindings_).text() : "none";
  for (const Binding& binding : bindings_) launch.cpus.push_back(bound_ ? binding.cpu : -1);
}

void Topology::describe(SiteId sites, std::map<std::string, double>& figures) const {
  const Footprint footprint({bindings_.begin(), bindings_.begin() + sites});
  figures["hosts"] = host_count(sites);
  figures["oversubscribed"] = footprint.oversubscribed ? 1 : 0;
  figures["bound_cores"] = bound_ ? footprint.cores : 0;
  figures["bound_threads"] = bound_ ? footprint.threads : 0;
  figures["slow_cores"] = bound_ ? footprint.slow_cores : 0;
  figures["numa_nodes"] = bound_ ? footprint.numa_nodes : 0;
}

}  // namespace dmebench::mpi
