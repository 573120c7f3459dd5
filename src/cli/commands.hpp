#pragma once

#include <memory>
#include <vector>

#include "cli/command.hpp"

namespace dmebench {

std::unique_ptr<Command> list_command();
std::unique_ptr<Command> mutex_command();
std::unique_ptr<Command> deadlock_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> trace_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> compare_command();

/// In the order of --help.
inline std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(list_command());
  commands.push_back(mutex_command());
  commands.push_back(deadlock_command());
  commands.push_back(check_command());
  commands.push_back(trace_command());
  commands.push_back(report_command());
  commands.push_back(compare_command());
  return commands;
}

}  // namespace dmebench
