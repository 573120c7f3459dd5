#include "families/mutex/family.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "families/mutex/catalogue.hpp"

namespace dmebench::mutex {
namespace {

std::string needs_of(const MutexInfo& algorithm) {
  std::vector<std::string> needs;
  if (algorithm.needs_fifo) needs.emplace_back("FIFO");
  if (algorithm.needs_quorums) needs.emplace_back("quorums");
  if (algorithm.needs_tree) needs.emplace_back("a tree");
  return needs.empty() ? "-" : fmt::format("{}", fmt::join(needs, ", "));
}

void list_mutexes() {
  constexpr std::array kHeadings{"Mutual exclusion (-a all)", "Recovering from faults (-a recovering)",
                                 "One-sided MPI baselines (-a one-sided)", "Run only by name",
                                 "Flawed on purpose, and run only by name"};
  constexpr std::string_view kRow = "  {:<20} {:<12} {:<14} {:<15} {:<11} {}\n";
  std::optional<MutexGroup> group;
  for (const MutexInfo* algorithm : mutex_algorithms()) {
    if (std::exchange(group, algorithm->group) != algorithm->group) {
      fmt::print("{}{}\n", algorithm->group == MutexGroup::all ? "" : "\n", kHeadings.at(static_cast<int>(*group)));
      fmt::print(kRow, "name", "class", "messages, low", "messages, high", "sync delay", "needs");
    }
    std::string kind = describe(algorithm->kind);
    std::ranges::replace(kind, '_', '-');
    fmt::print(kRow, algorithm->name, kind, algorithm->messages_low, algorithm->messages_high, algorithm->sync_delay,
               needs_of(*algorithm));
    if (!algorithm->flaw.empty()) fmt::print("    flawed: {}\n", algorithm->flaw);
  }
  fmt::print("\nN is the number of sites, K the size of a quorum and T the delay of a message.\n");
}

}  // namespace

Family family() {
  return {
      .schema = &schema(),
      .summary = "Compare mutual exclusion algorithms",
      .examples =
          "  dmebench mutex\n"
          "  dmebench mutex -a lamport,raymond -n 4,8 --latency 1ms --hold 2ms --out lan.json\n"
          "  dmebench mutex --engine sim -a naimi-trehel -n 1024 --load low,20000/s\n"
          "  dmebench mutex -a centralized,recovering -n 8 --fault crash-holder\n"
          "  mpirun -n 32 dmebench mutex --format csv",
      .sweeping = sweeping,
      .member = "a mutex algorithm",
      .has = [](const std::string& name) { return std::ranges::count(mutex_catalogue(), name, &MutexInfo::name) > 0; },
      .list = list_mutexes,
      .tracing = tracing,
      .checking = checking,
      .draw_scenario = draw_scenario};
}

}  // namespace dmebench::mutex
