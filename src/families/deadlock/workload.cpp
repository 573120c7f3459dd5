#include "families/deadlock/workload.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/random.hpp"

namespace dmebench::deadlock {
namespace {

Random random_for(ProcessId process, std::uint32_t number, std::uint64_t seed) {
  return Random::stream(seed, (std::uint64_t{process} << 32) | number);
}

/// Adds `choice` to `taken` or, if it is there already, the next one below `count` that is not.
ResourceId take_unused(std::set<ResourceId>& taken, ResourceId choice, ResourceId count) {
  while (!taken.insert(choice).second) choice = (choice + 1) % count;
  return choice;
}

/// It draws last, so that the locks are the same whatever the chance of an upgrade.
void add_upgrades(LockSteps& steps, const WorkloadShape& shape, Random& random) {
  std::uint32_t upgrades = 0;
  for (const Claim& claim : claims_of(steps)) {
    if (claim.mode != LockMode::shared || random.fraction() >= shape.upgrade) continue;
    if (upgrades++ % shape.batch == 0) steps.emplace_back();
    steps.back().push_back({claim.resource, LockMode::exclusive});
  }
}

void fill_transactions(Workload& workload, const WorkloadShape& shape) {
  const ResourceId count = shape.resources.value_or(
      std::clamp<ResourceId>(WorkloadShape::kResourcesPerProcess * workload.processes, shape.size, limits::kResources));
  if (count < shape.size) {
    throw InputError("--size: a transaction cannot lock {} of {} resources; raise --resources", shape.size, count);
  }
  auto weight_up_to = std::make_shared<std::vector<double>>();
  double total = 0;
  for (ResourceId rank = 1; rank <= count; ++rank) weight_up_to->push_back(total += std::pow(rank, -shape.skew));

  workload.resources = count;
  workload.single_waits = std::min(shape.batch, shape.size) == 1 && shape.shared == 0;
  workload.upgrades = shape.upgrade > 0;
  workload.script = [=](ProcessId process, std::uint32_t number, std::uint64_t seed) -> std::optional<LockSteps> {
    if (number == shape.transactions && !shape.endless) return std::nullopt;
    Random random = random_for(process, number, seed);
    std::set<ResourceId> taken;
    LockSteps steps;
    for (std::uint32_t lock = 0; lock < shape.size; ++lock) {
      if (lock % shape.batch == 0) steps.emplace_back();
      const auto drawn = std::ranges::lower_bound(*weight_up_to, random.fraction() * total) - weight_up_to->begin();
      const ResourceId resource = take_unused(taken, static_cast<ResourceId>(drawn), count);
      steps.back().push_back({resource, random.fraction() < shape.shared ? LockMode::shared : LockMode::exclusive});
    }
    if (shape.upgrade > 0) add_upgrades(steps, shape, random);
    return steps;
  };
}

/// Resource i lives with process i, so every process has its first lock before any asks for a second.
void fill_circle(Workload& workload, std::uint32_t rounds) {
  const ProcessId count = workload.resources = workload.processes;
  workload.script = [=](ProcessId process, std::uint32_t number, std::uint64_t /*seed*/) -> std::optional<LockSteps> {
    if (number == rounds) return std::nullopt;
    return LockSteps{{{process}}, {{(process + 1) % count}}};
  };
}

/// Resource i stands for the next message of process i, which goes out when its transaction ends.
void fill_messages(Workload& workload, const WorkloadShape& shape) {
  constexpr double kSendsUnprompted = 0.25;
  const ProcessId count = workload.resources = workload.processes;
  const ProcessId group = std::clamp<ProcessId>(shape.size, 2, count);
  workload.single_waits = shape.batch == 1;
  workload.script = [=](ProcessId process, std::uint32_t number, std::uint64_t seed) -> std::optional<LockSteps> {
    if (number == shape.transactions && !shape.endless) return std::nullopt;
    Random random = random_for(process, number, seed);
    LockSteps steps{{{process}}};
    if (random.fraction() < kSendsUnprompted) return steps;
    // The last group takes in those who are left over.
    const ProcessId first = std::min(process / group, (count / group) - 1) * group;
    const ProcessId members = count - first < 2 * group ? count - first : group;
    std::set<ResourceId> taken{process - first};
    LockStep& senders = steps.emplace_back();
    while (senders.size() < std::min(shape.batch, members - 1)) {
      const auto drawn = static_cast<ResourceId>(random.below(members));
      senders.push_back({first + take_unused(taken, drawn, members), LockMode::message});
    }
    return steps;
  };
}

}  // namespace

std::string Workload::process_name(ProcessId process) const {
  return process_names.empty() ? fmt::format("P{}", process) : process_names[process];
}

std::string Workload::resource_name(ResourceId resource) const {
  return resource_names.empty() ? fmt::format("R{}", resource) : resource_names[resource];
}

SiteId Workload::sites_needed() const {
  SiteId needed = 1;
  for (const auto& [process, site] : placed) needed = std::max(needed, site + 1);
  return needed;
}

Workload make_workload(const WorkloadShape& shape, SiteId sites) {
  const bool circle = shape.kind == WorkloadKind::ring || shape.kind == WorkloadKind::philosophers;
  const double wanted = circle ? shape.length.value_or(sites) : static_cast<double>(sites) * shape.concurrency;
  const double processes = std::max(wanted, shape.kind == WorkloadKind::transactions ? 1.0 : 2.0);
  const std::uint32_t rounds = shape.kind == WorkloadKind::ring ? 1 : shape.transactions;
  const std::uint32_t each = circle ? 2 : shape.kind == WorkloadKind::messages ? 1 + shape.batch : shape.size;
  const double locks = processes * rounds * each;
  if (locks > limits::kLocks) {
    throw InputError("at {} sites the workload would take {:.0f} locks, and the limit is {}", sites, locks,
                     limits::kLocks);
  }
  Workload workload{.kind = shape.kind, .model = shape.model, .processes = static_cast<ProcessId>(processes)};
  workload.locks = locks;
  workload.endless = shape.endless && shape.kind != WorkloadKind::ring;
  if (circle) fill_circle(workload, workload.endless ? UINT32_MAX : rounds);
  else if (shape.kind == WorkloadKind::messages) fill_messages(workload, shape);
  else fill_transactions(workload, shape);
  return workload;
}

}  // namespace dmebench::deadlock
