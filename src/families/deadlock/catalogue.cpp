#include "families/deadlock/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "families/option.hpp"

namespace dmebench::deadlock {

std::vector<const DeadlockInfo*> deadlock_methods() {
  std::vector<const DeadlockInfo*> methods;
  for (const DeadlockInfo& method : deadlock_catalogue()) methods.push_back(&method);
  std::ranges::sort(methods, {}, [](const DeadlockInfo* each) { return std::tie(each->kind, each->name); });
  return methods;
}

const DeadlockInfo* find_deadlock_method(std::string_view name) {
  const auto found = std::ranges::find(deadlock_catalogue(), lower_case(trim(name)), &DeadlockInfo::name);
  return found == deadlock_catalogue().end() ? nullptr : &*found;
}

std::optional<std::string> misfit(const DeadlockInfo& method, const Workload& workload) {
  if (workload.model == WaitModel::any && !method.handles_or) return "for AND waits only, and these are OR waits";
  if (workload.model == WaitModel::all && !method.handles_and) {
    return "for OR waits only (--workload messages, or --model or)";
  }
  if (method.needs_single_waits && !workload.single_waits) {
    return workload.from_file() ? "for one wait at a time, and a process here has several"
                                : "for one wait at a time (--batch 1 --shared 0)";
  }
  const bool plans_ahead = method.arrange != nullptr || method.admits_steps;
  if (workload.kind == WorkloadKind::graph && (plans_ahead || method.judges_conflicts)) {
    return "for keeping waits from forming, and those of a graph stand already";
  }
  if (workload.kind == WorkloadKind::schedule && method.arrange != nullptr) {
    return "for transactions whose requests it may rearrange, and a schedule sets their order";
  }
  return std::nullopt;
}

std::vector<const DeadlockInfo*> named_deadlock_methods(std::string_view names) {
  return select_algorithms(
      names, deadlock_methods(), {"all", "detectors"},
      [](const DeadlockInfo& each, std::size_t group) { return !each.by_name_only && (group == 0 || each.detects()); });
}

MethodChoice select_deadlock_methods(std::string_view names, const Workload& workload) {
  const std::vector<std::string> words = split(lower_case(names));
  MethodChoice choice;
  std::map<std::string, std::set<std::string>> skipped;
  for (const DeadlockInfo* method : named_deadlock_methods(names)) {
    const bool by_name = std::ranges::count(words, lower_case(method->name)) > 0;
    if (!by_name && workload.from_file() && !method->detects()) continue;
    const std::optional<std::string> reason = misfit(*method, workload);
    if (!reason) choice.methods.push_back(method);
    else if (by_name) throw InputError("--algorithms: {} is {}", method->name, *reason);
    else skipped[*reason].insert(method->name);
  }
  for (const auto& [reason, left_out] : skipped) {
    choice.notes.push_back(fmt::format("skipped {}: {}", fmt::join(left_out, ", "), reason));
  }
  return choice;
}

}  // namespace dmebench::deadlock
