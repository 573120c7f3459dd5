#include "cli/families.hpp"

#include <ranges>

#include "families/deadlock/family.hpp"
#include "families/mutex/family.hpp"

namespace dmebench::cli {

std::vector<Family>& all_families() {
  static std::vector<Family> families{mutex::family(), deadlock::family()};
  return families;
}

std::vector<const report::Schema*> all_schemas() {
  std::vector<const report::Schema*> schemas;
  for (const Family& family : all_families()) schemas.push_back(family.schema);
  return schemas;
}

const Family& family_naming(const OptionText& algorithms) {
  const std::vector<std::string> names = split(lower_case(algorithms.value_or("")));
  for (const Family& family : std::views::reverse(all_families())) {
    if (family.has != nullptr && std::ranges::any_of(names, family.has)) return family;
  }
  return all_families().front();
}

}  // namespace dmebench::cli
