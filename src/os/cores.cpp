#include "os/cores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwloc.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>

#include "base/text.hpp"

namespace dmebench::os {
namespace {

/// Linux allows 8,192 CPUs, and one cpu_set_t holds 1,024.
constexpr std::size_t kSetsInAMask = 16;
constexpr std::size_t kMaskBytes = kSetsInAMask * sizeof(cpu_set_t);

std::vector<int> members(hwloc_const_bitmap_t set) {
  std::vector<int> numbers;
  for (int at = hwloc_bitmap_first(set); at >= 0; at = hwloc_bitmap_next(set, at)) numbers.push_back(at);
  return numbers;
}

/// Without hwloc's plugins, which find devices and take 20 ms to load. MPI may want them, so the setting is taken back.
hwloc_topology_t new_topology() {
  constexpr const char* kPlugins = "HWLOC_PLUGINS_PATH";
  const bool ours = std::getenv(kPlugins) == nullptr && setenv(kPlugins, "", 0) == 0;
  hwloc_topology_t topology = nullptr;
  const int status = hwloc_topology_init(&topology);
  if (ours) unsetenv(kPlugins);
  if (status != 0) throw std::bad_alloc();
  return topology;
}

/// Arm's kernels give no model name, only the numbers of the maker and the part.
std::string processor_name(hwloc_topology_t topology) {
  hwloc_obj_t root = hwloc_get_root_obj(topology);
  std::set<std::string> names;
  const auto add_name_of = [&](hwloc_obj_t object) {
    const char* maker = hwloc_obj_get_info_by_name(object, "CPUImplementer");
    const char* part = hwloc_obj_get_info_by_name(object, "CPUPart");
    if (maker != nullptr && part != nullptr) names.insert(fmt::format("Arm implementer {} part {}", maker, part));
    else if (const char* model = hwloc_obj_get_info_by_name(object, "CPUModel")) names.emplace(trim(model));
  };
  add_name_of(root);
  for (hwloc_obj_t each = nullptr; (each = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PACKAGE, each)) != nullptr;) {
    add_name_of(each);
  }
  if (!names.empty()) return fmt::to_string(fmt::join(names, " and "));
  const char* architecture = hwloc_obj_get_info_by_name(root, "Architecture");
  return architecture != nullptr ? architecture : "unknown";
}

int kind_of([[maybe_unused]] hwloc_topology_t topology, [[maybe_unused]] hwloc_obj_t core) {
#if HWLOC_API_VERSION >= 0x20400
  const int index = hwloc_cpukinds_get_by_cpuset(topology, core->cpuset, 0);
  int efficiency = -1;  // hwloc's word for the rank by speed, from the slowest
  if (index >= 0) hwloc_cpukinds_get_info(topology, index, nullptr, &efficiency, nullptr, nullptr, 0);
  if (efficiency >= 0) return hwloc_cpukinds_get_nr(topology, 0) - 1 - efficiency;
#endif
  return 0;
}

}  // namespace

int Machine::count_cores(const std::vector<int>& cpus) const {
  return static_cast<int>(std::ranges::count_if(cores, [&](const Core& core) {
    return std::ranges::any_of(core.cpus, [&](int cpu) { return std::ranges::binary_search(cpus, cpu); });
  }));
}

Machine read_machine() {
  hwloc_topology_t topology = new_topology();
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(topology, hwloc_topology_destroy);
  // Other ranks may be in cgroups that have other CPUs.
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  // This reader runs on each CPU in turn, and so would wait for other programs and disturb them.
  hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  if (hwloc_topology_load(topology) != 0) return {.processor = "unknown", .allowed = allowed_cpus()};

  Machine machine{.processor = processor_name(topology)};
  const int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_depth(topology, depth, core)) != nullptr;) {
    machine.cores.push_back({members(core->cpuset), hwloc_bitmap_first(core->nodeset), kind_of(topology, core)});
  }
  const bool real = hwloc_topology_is_thissystem(topology) != 0;
  machine.allowed = real ? allowed_cpus() : members(hwloc_topology_get_allowed_cpuset(topology));
  return machine;
}

std::vector<int> allowed_cpus() {
  std::vector<cpu_set_t> mask(kSetsInAMask);
  if (sched_getaffinity(0, kMaskBytes, mask.data()) != 0) return {std::max(sched_getcpu(), 0)};
  std::vector<int> cpus;
  for (int cpu = 0; cpu < static_cast<int>(8 * kMaskBytes); ++cpu) {
    if (CPU_ISSET_S(cpu, kMaskBytes, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

bool bind_to(const std::vector<int>& cpus) {
  std::vector<cpu_set_t> mask(kSetsInAMask);
  for (const int cpu : cpus) CPU_SET_S(cpu, kMaskBytes, mask.data());
  return sched_setaffinity(0, kMaskBytes, mask.data()) == 0;
}

}  // namespace dmebench::os
