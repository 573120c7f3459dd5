#include "cli/command.hpp"

namespace dmebench::cli {
namespace {

class ListCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"list", "List the algorithms, with their classes, costs and needs", "  dmebench list"};
  }
  std::vector<Option> options() override { return {}; }
  Exit run() override {
    for (const Family& family : all_families()) {
      if (family.list != nullptr) family.list();
    }
    return Exit::fine;
  }
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace dmebench::cli
