#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "cli/command.hpp"

namespace dmebench::cli {

/// "file:line" by option, such as "--hold".
using OptionOrigins = std::map<std::string, std::string>;

/// Fills the options that the command line left unset from a TOML file, whose keys are their long names. Keys in a
/// table named after a command are for that command alone, and win over those above. An InputError gives the line.
OptionOrigins apply_sweep_file(const std::filesystem::path& path, const std::string& command,
                               const std::vector<std::string>& commands, std::span<const Option> options);

}  // namespace dmebench::cli
