#include "families/deadlock/family.hpp"

#include "families/deadlock/catalogue.hpp"

namespace dmebench::deadlock {
namespace {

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
               method->messages + (method->by_name_only ? " (runs only by name)" : ""));
  }
  fmt::print("\nn is the length of a cycle, and e the number of wait-for edges between sites.\n");
}

}  // namespace

Family family() {
  return {.schema = &schema(),
          .summary = "Compare ways of handling deadlock, scored against the true wait-for graph",
          .examples =
              "  dmebench deadlock\n"
              "  dmebench deadlock --engine sim -n 32 --skew 0.7 --latency 200us\n"
              "  dmebench deadlock --workload ring --length 8 -n 4 -a edge-chasing,path-pushing\n"
              "  dmebench deadlock --graph jobs/examples/behind-a-cycle.csv",
          .sweeping = sweeping,
          .member = "a deadlock method",
          .has = [](const std::string& name) { return name == "detectors" || find_deadlock_method(name) != nullptr; },
          .list = list_deadlock_methods,
          .tracing = tracing,
          .checking = checking};
}

}  // namespace dmebench::deadlock
