// A command describes its options as data, so that only one file pays for CLI11's headers.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/error.hpp"
#include "model/text.hpp"

namespace dmebench {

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

class Command {
 public:
  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] virtual CommandHelp help() const = 0;
  virtual std::vector<Option> options() = 0;
  /// Called once the options' targets are filled. Throws InputError for anything that the user can put right.
  virtual Exit run() = 0;
};

/// Parses the command line and runs the command that it names.
int run_program(int argc, char** argv);

}  // namespace dmebench
