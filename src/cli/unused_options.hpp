#pragma once

#include <string_view>

#include "cli/command.hpp"

namespace dmebench {

/// An InputError if any of the options was given. `why` ends the sentence.
inline void refuse_options(const std::vector<Option>& options, std::string_view why) {
  for (const Option& option : options) {
    if (option.is_given()) throw InputError("{} cannot be used with {}", option.long_name(), why);
  }
}

}  // namespace dmebench
