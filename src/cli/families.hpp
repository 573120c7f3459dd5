#pragma once

#include <algorithm>

#include "families/family.hpp"

namespace dmebench::cli {

/// In the order of --help and of reports. The first is the default. Another may be added before main() starts.
std::vector<Family>& all_families();
std::vector<const report::Schema*> all_schemas();

/// The family that a value of --algorithms is for.
const Family& family_naming(const OptionText& algorithms);

/// For a command that serves every family that has this role. Families may share an option's name.
template <class Role>
class Roles {
 public:
  explicit Roles(std::unique_ptr<Role> (*Family::*make)()) {
    for (const Family& family : all_families()) {
      if (family.*make != nullptr) roles_.emplace_back(&family, (family.*make)());
    }
  }

  [[nodiscard]] std::vector<Option> options() const {
    std::vector<Option> all;
    for (const auto& [family, role] : roles_) {
      for (const Option& option : role->options()) {
        if (std::ranges::count(all, option.names, &Option::names) == 0) all.push_back(option);
      }
    }
    return all;
  }

  /// That family's role, with its options filled. An InputError if another family's option was given.
  const Role& choose(const Family& family) const {
    const auto chosen = std::ranges::find(roles_, &family, [](const auto& each) { return each.first; });
    if (chosen == roles_.end()) throw InputError("this command cannot be used with {}", family.member);
    const std::vector<Option> own = chosen->second->options();
    for (const Option& given : options()) {
      const auto same = std::ranges::find(own, given.names, &Option::names);
      if (same == own.end()) refuse_options({given}, family.member);
      else std::visit([&]<class Value>(Value* target) { *target = *std::get<Value*>(given.target); }, same->target);
    }
    return *chosen->second;
  }

 private:
  std::vector<std::pair<const Family*, std::unique_ptr<Role>>> roles_;
};

}  // namespace dmebench::cli
