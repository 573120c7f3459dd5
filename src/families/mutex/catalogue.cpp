#include "families/mutex/catalogue.hpp"

#include <algorithm>
#include <tuple>

#include "families/option.hpp"

namespace dmebench::mutex {

std::vector<const MutexInfo*> mutex_algorithms() {
  std::vector<const MutexInfo*> algorithms;
  for (const MutexInfo& algorithm : mutex_catalogue()) algorithms.push_back(&algorithm);
  std::ranges::sort(algorithms, {},
                    [](const MutexInfo* each) { return std::tie(each->group, each->kind, each->name); });
  return algorithms;
}

const MutexInfo& find_mutex(std::string_view name) {
  const auto named = select_algorithms(name, mutex_algorithms(), {}, [](auto&&...) { return false; });
  if (named.size() > 1) throw InputError("--algorithms: name one algorithm, and not '{}'", name);
  return *named.front();
}

std::vector<const MutexInfo*> select_mutexes(std::string_view names) {
  return select_algorithms(names, mutex_algorithms(), {"all", "recovering", "one-sided"},
                           [](const MutexInfo& each, std::size_t group) { return each.group == MutexGroup(group); });
}

}  // namespace dmebench::mutex
