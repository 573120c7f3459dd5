// Options are described as data, so that only one file pays for CLI11's headers.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::inline families {

/// An option's text, if it was given.
using OptionText = std::optional<std::string>;

struct Option {
  /// "-a,--algorithms", or a bare word for positional arguments.
  std::string names;
  std::string value_name;
  std::string help;
  /// A value, a flag, or a value that may be given many times.
  std::variant<OptionText*, bool*, std::vector<std::string>*> target;

  [[nodiscard]] std::string long_name() const { return split(names.substr(names.find("--"))).front(); }
  [[nodiscard]] bool is_given() const {
    return std::visit([]<class Value>(const Value* value) { return *value != Value{}; }, target);
  }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  /// Lines shown at the end of --help.
  std::string examples;
};

inline std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Those of `all` that a list of names and `groups` stands for, each once. `in_group` takes one and a group's index.
template <class Info>
std::vector<const Info*> select_algorithms(std::string_view names, const std::vector<const Info*>& all,
                                           std::vector<std::string> groups, auto in_group) {
  std::vector<std::string>& choices = groups;
  const std::size_t first_name = groups.size();
  for (const Info* each : all) {
    if (std::ranges::count(choices, each->name) > 0)
      throw InputError("two algorithms are registered as '{}'", each->name);
    choices.push_back(each->name);
  }
  std::vector<const Info*> chosen;
  for (const std::string& name : split(names)) {
    const std::size_t choice = parse_choice(name, "--algorithms", choices);
    for (const Info* each : all) {
      const bool meant = choice < first_name ? in_group(*each, choice) : each == all[choice - first_name];
      if (meant && std::ranges::count(chosen, each) == 0) chosen.push_back(each);
    }
  }
  if (chosen.empty()) throw InputError("--algorithms: the list is empty");
  return chosen;
}

/// An InputError if any of the options was given. `why` ends the sentence.
inline void refuse_options(const std::vector<Option>& options, std::string_view why) {
  for (const Option& option : options) {
    if (option.is_given()) throw InputError("{} cannot be used with {}", option.long_name(), why);
  }
}

}  // namespace dmebench::inline families
