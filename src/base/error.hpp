#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace dmebench::inline base {

enum class Exit : int { fine = 0, property_failed = 1, bad_input = 2, incomplete = 3 };

/// Something that the user can put right. The program prints it as one line and exits 2.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace dmebench::inline base
