#pragma once

#include <optional>
#include <string_view>

#include "families/deadlock/workload.hpp"

namespace dmebench::deadlock {

/// By class, then by name.
std::vector<const DeadlockInfo*> deadlock_methods();
/// Null if there is none of that name.
const DeadlockInfo* find_deadlock_method(std::string_view name);

/// Why the method cannot run the workload, if it cannot.
std::optional<std::string> misfit(const DeadlockInfo& method, const Workload& workload);

/// Reads --algorithms, where `all` and `detectors` name groups.
std::vector<const DeadlockInfo*> named_deadlock_methods(std::string_view names);

struct MethodChoice {
  std::vector<const DeadlockInfo*> methods;
  /// A line for each reason why a group left methods out.
  std::vector<std::string> notes;
};

/// The same, for one workload. An InputError if a method that is named by itself does not fit.
MethodChoice select_deadlock_methods(std::string_view names, const Workload& workload);

}  // namespace dmebench::deadlock
