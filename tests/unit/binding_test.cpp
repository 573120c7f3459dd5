// Gives hwloc made-up machines, and checks where the sites go on them.
#include "engines/mpi/binding.hpp"

#include <gmock/gmock.h>
#include <hwloc.h>

#include <cstdlib>
#include <numeric>

#include "os/cpu_claims.hpp"
#include "tests/support/paths.hpp"

namespace dmebench::test {
namespace {

using mpi::Allowance;
using mpi::Binding;
using testing::ElementsAre;
using Bindings = std::vector<Binding>;

constexpr const char* kSiblingsAdjacent = "pack:1 core:8 pu:2";
constexpr const char* kSiblingsApart = "pack:1 core:8 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)";
constexpr const char* kTwoSockets = "pack:2 [numa] core:32 pu:2";

/// `edit` adds what hwloc's short descriptions cannot say.
os::Machine made_up(const char* description, const std::function<void(hwloc_topology_t)>& edit = [](auto) {}) {
  const Scratch scratch;
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  EXPECT_EQ(hwloc_topology_set_synthetic(topology, description), 0);
  hwloc_topology_load(topology);
  edit(topology);
  hwloc_topology_export_xml(topology, scratch.path("machine.xml").c_str(), 0);
  hwloc_topology_destroy(topology);
  setenv("HWLOC_XMLFILE", scratch.path("machine.xml").c_str(), 1);
  os::Machine machine = os::read_machine();
  unsetenv("HWLOC_XMLFILE");
  return machine;
}

std::vector<int> range(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// As a launcher leaves them that binds nothing.
std::vector<Allowance> unbound(const os::Machine& machine, int ranks, os::Quota quota = {}) {
  std::vector<Allowance> all(ranks, {.cpus = machine.allowed, .quota = quota});
  for (int rank = 0; rank < ranks; ++rank) all[rank].rank = rank;
  return all;
}

Bindings place(const os::Machine& machine, int ranks, const mpi::Rivals& rivals = {}) {
  return mpi::bind_ranks(machine, unbound(machine, ranks), rivals);
}

std::vector<int> cpus(const Bindings& bindings) {
  std::vector<int> numbers;
  for (const Binding& binding : bindings) numbers.push_back(binding.cpu);
  return numbers;
}

mpi::Footprint first(const Bindings& bindings, int sites) { return mpi::Footprint(std::span(bindings).first(sites)); }

TEST(Binding, SitesTakeWholeCoresBeforeSecondThreads) {
  EXPECT_THAT(cpus(place(made_up(kSiblingsAdjacent), 18)),
              ElementsAre(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15, 0, 2));
  EXPECT_EQ(cpus(place(made_up(kSiblingsApart), 16)), range(0, 16));
  for (const char* description : {kSiblingsAdjacent, kSiblingsApart}) {
    const os::Machine machine = made_up(description);
    const Bindings bindings = place(machine, 16);
    EXPECT_FALSE(first(bindings, 8).oversubscribed);
    EXPECT_TRUE(first(bindings, 9).oversubscribed);
    EXPECT_EQ(first(bindings, 16).text(), "16 threads of 8 cores in 1 NUMA node");
    EXPECT_EQ(mpi::ranks_to_fill(machine, {}), 16);
  }
}

TEST(Binding, OneSocketFillsBeforeTheNext) {
  const os::Machine machine = made_up(kTwoSockets);
  const Bindings bindings = place(machine, 64);
  EXPECT_EQ(first(bindings, 32).numa_nodes, 1);
  EXPECT_EQ(first(bindings, 64).text(), "64 threads of 64 cores in 2 NUMA nodes");
  EXPECT_FALSE(first(bindings, 64).oversubscribed);
  EXPECT_EQ(mpi::ranks_to_fill(machine, {}), 64);
}

TEST(Binding, FastCoresComeFirst) {
  const os::Machine machine = made_up("pack:1 core:24 pu:1", [](hwloc_topology_t topology) {
    for (const auto& [list, speed] : {std::pair{"0-19", 0}, {"20-23", 1}}) {
      hwloc_bitmap_t set = hwloc_bitmap_alloc();
      hwloc_bitmap_list_sscanf(set, list);
      hwloc_cpukinds_register(topology, set, speed, 0, nullptr, 0);
      hwloc_bitmap_free(set);
    }
  });
  const Bindings bindings = place(machine, 6);
  EXPECT_THAT(cpus(bindings), ElementsAre(20, 21, 22, 23, 0, 1));
  EXPECT_EQ(first(bindings, 4).slow_cores, 0);
  EXPECT_EQ(first(bindings, 6).text(), "6 threads of 6 cores (2 slow) in 1 NUMA node");
  EXPECT_FALSE(first(bindings, 6).oversubscribed);
  EXPECT_EQ(mpi::ranks_to_fill(machine, {}), 24);
}

TEST(Binding, CpusPastTheFirst1024Count) {
  const os::Machine machine = made_up("pack:16 [numa] core:64 pu:2");
  ASSERT_EQ(machine.allowed.size(), 2048);
  const Bindings bindings = place(machine, 600);
  EXPECT_EQ(bindings.back().cpu, 1198);
  EXPECT_FALSE(first(bindings, 600).oversubscribed);
  EXPECT_EQ(mpi::ranks_to_fill(machine, {}), 256) << "the most that the program starts unasked";
}

TEST(Binding, AnArmProcessorHasAName) {
  const os::Machine machine = made_up("pack:1 core:80 pu:1", [](hwloc_topology_t topology) {
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    hwloc_obj_add_info(package, "CPUImplementer", "0x41");
    hwloc_obj_add_info(package, "CPUPart", "0xd0c");
  });
  EXPECT_EQ(machine.processor, "Arm implementer 0x41 part 0xd0c");
  EXPECT_EQ(mpi::ranks_to_fill(machine, {}), 80);
  const Bindings bindings = place(machine, 81);
  EXPECT_EQ(bindings[79].cpu, 79);
  EXPECT_FALSE(first(bindings, 80).oversubscribed);
  EXPECT_TRUE(first(bindings, 81).oversubscribed);
}

TEST(Binding, AQuotaOfFourCpusIsFourCores) {
  const os::Machine machine = made_up("pack:1 core:64 pu:1");
  const os::Quota quota{4, 7};
  const Bindings bindings = mpi::bind_ranks(machine, unbound(machine, 6, quota), {});
  EXPECT_THAT(cpus(bindings), ElementsAre(0, 1, 2, 3, 0, 1));
  EXPECT_FALSE(first(bindings, 4).oversubscribed);
  EXPECT_TRUE(first(bindings, 5).oversubscribed);
  EXPECT_EQ(mpi::ranks_to_fill(machine, quota), 16);
  EXPECT_EQ(mpi::ranks_to_fill(machine, {40.5, 7}), 40);
  EXPECT_TRUE(first(mpi::bind_ranks(machine, unbound(machine, 1, {0.5, 7}), {}), 1).oversubscribed);

  std::vector<Allowance> ranks = unbound(machine, 8, quota);
  for (int rank = 4; rank < 8; ++rank) ranks[rank].quota.group = 8;
  EXPECT_FALSE(first(mpi::bind_ranks(machine, ranks, {}), 8).oversubscribed) << "two containers have a quota each";

  ranks = unbound(machine, 5, quota);
  for (Allowance& rank : ranks) rank.cpus = {rank.rank};
  EXPECT_TRUE(first(mpi::bind_ranks(machine, ranks, {}), 5).oversubscribed) << "five cores, and time for four";
}

TEST(Binding, RanksStayWithinWhatTheLauncherGave) {
  const os::Machine threads = made_up(kSiblingsAdjacent);
  std::vector<Allowance> ranks = unbound(threads, 6);
  for (Allowance& rank : ranks) rank.cpus = {rank.rank};
  Bindings bindings = mpi::bind_ranks(threads, ranks, {});
  EXPECT_THAT(cpus(bindings), ElementsAre(0, 2, 4, 1, 3, 5)) << "a small N takes the ranks that are on different cores";
  for (const Binding& binding : bindings) EXPECT_EQ(binding.cpu, binding.rank);

  const os::Machine sockets = made_up(kTwoSockets);
  ranks = unbound(sockets, 4);
  for (Allowance& rank : ranks) rank.cpus = range(rank.rank % 2 == 0 ? 64 : 0, 64);
  bindings = mpi::bind_ranks(sockets, ranks, {});
  EXPECT_THAT(cpus(bindings), ElementsAre(64, 66, 0, 2));
  EXPECT_EQ(bindings[0].rank, 0);
  EXPECT_EQ(bindings[1].rank, 2);
}

TEST(Binding, ASecondRunTakesOtherCores) {
  const os::Machine machine = made_up(kTwoSockets);
  const Scratch scratch;
  const std::string file = scratch.write("claims", "");
  const auto launch = [&](const os::CpuClaims& claims, int ranks) {
    std::vector<int> chosen;
    claims.claim(machine.allowed,
                 [&](const std::set<int>& taken) { return chosen = cpus(place(machine, ranks, {.claimed = taken})); });
    return chosen;
  };
  {
    const os::CpuClaims one(file);
    const os::CpuClaims two(file);
    EXPECT_THAT(launch(one, 2), ElementsAre(0, 2));
    EXPECT_THAT(launch(two, 2), ElementsAre(4, 6));
    EXPECT_EQ(launch(os::CpuClaims(file), 30).front(), 64) << "only the other socket has room for all";
  }
  EXPECT_THAT(launch(os::CpuClaims(file), 2), ElementsAre(0, 2));
  EXPECT_THAT(cpus(place(made_up("core:3 pu:1"), 3, {.claimed = {0}, .busy = {1}})), ElementsAre(2, 1, 0));
}

TEST(Quota, TheTightestOnTheWayToTheGroupApplies) {
  const auto quota_with = [](const std::map<std::string, std::string>& files) {
    const Scratch root;
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
      root.write(name, text + '\n');
    }
    return os::cpu_quota(root.path("")).cpus;
  };
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pod/box"},
                        {"sys/fs/cgroup/pod/cpu.max", "400000 100000"},
                        {"sys/fs/cgroup/pod/box/cpu.max", "800000 100000"}}),
            4);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "150000 100000"}}), 1.5);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/cpu.max", "max 100000"}}), 0);
  for (const auto& [text, expected] : {std::pair{"200000", 2}, {"-1", 0}}) {
    EXPECT_EQ(quota_with({{"proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/1f"},
                          {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", text},
                          {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}}),
              expected);
  }
}

}  // namespace
}  // namespace dmebench::test
