#pragma once

#include "cli/families.hpp"

namespace dmebench::cli {

class Command : Pinned {
 public:
  virtual ~Command() = default;

  [[nodiscard]] virtual CommandHelp help() const = 0;
  virtual std::vector<Option> options() = 0;
  /// Called once the options' targets are filled. Throws InputError for anything that the user can put right.
  virtual Exit run() = 0;
};

std::unique_ptr<Command> list_command();
std::unique_ptr<Command> sweep_command(const Family& family);
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> trace_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> compare_command();

/// Parses the command line and runs the command that it names.
int run_program(int argc, char** argv);

}  // namespace dmebench::cli
