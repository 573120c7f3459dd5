// Standard input can be read once and by one process, so it is kept for whoever else needs it.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace dmebench::input {

/// An InputError as for a file.
std::string read_own_standard_input();

struct StandardInput {
  /// Called when the file "-" is first read.
  std::function<std::string()> read = read_own_standard_input;
  std::optional<std::string> bytes;
};

StandardInput& standard_input();

}  // namespace dmebench::input
