#pragma once

#include <string_view>

#include "cli/command.hpp"
#include "model/text.hpp"

namespace dmebench {

/// An InputError if any of the options was given. `why` ends the sentence.
inline void refuse_options(const std::vector<Option>& options, std::string_view why) {
  for (const Option& option : options) {
    if (std::visit([]<class Value>(const Value* value) { return *value != Value{}; }, option.target)) {
      throw InputError("{} cannot be used with {}", split(option.names).back(), why);
    }
  }
}

}  // namespace dmebench
