#include "model/mutex/catalogue.hpp"

#include <algorithm>
#include <tuple>

#include "model/error.hpp"
#include "model/text.hpp"

namespace dmebench {
namespace {

/// The names of the algorithms, in their order.
std::vector<std::string> names_of(const std::vector<const MutexInfo*>& algorithms) {
  std::vector<std::string> names;
  for (const MutexInfo* algorithm : algorithms) {
    if (std::ranges::find(names, algorithm->name) != names.end()) {
      throw InputError("two algorithms are registered as '{}'", algorithm->name);
    }
    names.push_back(algorithm->name);
  }
  return names;
}

}  // namespace

std::vector<const MutexInfo*> mutex_algorithms() {
  std::vector<const MutexInfo*> algorithms;
  for (const MutexInfo& algorithm : mutex_catalogue()) algorithms.push_back(&algorithm);
  std::ranges::sort(algorithms, {},
                    [](const MutexInfo* each) { return std::tie(each->group, each->kind, each->name); });
  return algorithms;
}

const MutexInfo& find_mutex(std::string_view name) {
  const std::vector<const MutexInfo*> algorithms = mutex_algorithms();
  return *algorithms[parse_choice(name, "--algorithms", names_of(algorithms))];
}

std::vector<const MutexInfo*> select_mutexes(std::string_view names) {
  const std::vector<const MutexInfo*> algorithms = mutex_algorithms();
  std::vector<std::string> choices = names_of(algorithms);
  choices.insert(choices.end(), {"all", "recovering", "one-sided"});  // in the order of MutexGroup

  std::vector<const MutexInfo*> chosen;
  for (const std::string& name : split(names)) {
    const std::size_t choice = parse_choice(name, "--algorithms", choices);
    for (std::size_t index = 0; index < algorithms.size(); ++index) {
      const std::size_t group = algorithms.size() + static_cast<std::size_t>(algorithms[index]->group);
      if ((choice == index || choice == group) && std::ranges::find(chosen, algorithms[index]) == chosen.end()) {
        chosen.push_back(algorithms[index]);
      }
    }
  }
  if (chosen.empty()) throw InputError("--algorithms: the list is empty");
  return chosen;
}

}  // namespace dmebench
