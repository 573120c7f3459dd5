#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "model/deadlock/catalogue.hpp"
#include "model/mutex/catalogue.hpp"

namespace dmebench {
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
                                 "One-sided MPI baselines (-a one-sided)", "Flawed on purpose, and run only by name"};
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

void list_deadlock_methods() {
  constexpr std::string_view kRow = "  {:<28} {:<13} {:<12} {}\n";
  std::optional<bool> detects;
  for (const DeadlockInfo* method : deadlock_methods()) {
    if (std::exchange(detects, method->detects()) != method->detects()) {
      fmt::print("\n{}\n", *detects ? "Deadlock detection" : "Deadlock prevention and avoidance");
      fmt::print(kRow, "name", "class", "waits", "control messages");
    }
    const std::string waits = !method->handles_or ? "AND" : method->handles_and ? "AND, OR" : "OR";
    fmt::print(kRow, method->name, describe(method->kind), waits + (method->needs_single_waits ? ", single" : ""),
               method->messages);
  }
  fmt::print("\nn is the length of a cycle, and e the number of wait-for edges between sites.\n");
}

class ListCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"list", "List the algorithms, with their classes, costs and needs", "  dmebench list"};
  }
  std::vector<Option> options() override { return {}; }
  Exit run() override {
    list_mutexes();
    list_deadlock_methods();
    return Exit::fine;
  }
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace dmebench
