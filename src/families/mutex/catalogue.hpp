#pragma once

#include <string_view>
#include <vector>

#include "dmebench/mutex_algorithm.hpp"

namespace dmebench::mutex {

/// The whole catalogue, by group, class and name.
std::vector<const MutexInfo*> mutex_algorithms();
/// An InputError with a suggestion if there is none of that name.
const MutexInfo& find_mutex(std::string_view name);
/// The algorithms that a list of names and groups ("all", "recovering", "one-sided") stands for, each once.
std::vector<const MutexInfo*> select_mutexes(std::string_view names);

}  // namespace dmebench::mutex
