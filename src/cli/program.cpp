#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/sweep_file.hpp"
#include "engines/mpi/launcher.hpp"
#include "results/build_info.hpp"

namespace dmebench::cli {
namespace {

/// In the order of --help.
std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(list_command());
  for (const Family& family : all_families()) commands.push_back(sweep_command(family));
  commands.push_back(check_command());
  commands.push_back(trace_command());
  commands.push_back(report_command());
  commands.push_back(compare_command());
  return commands;
}

void declare(CLI::App& app, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag(option.names, **flag, option.help);
  } else if (OptionText* const* text = std::get_if<OptionText*>(&option.target)) {
    app.add_option_function<std::string>(
           option.names, [target = *text](const std::string& value) { *target = value; }, option.help)
        ->type_name(option.value_name);
  } else {
    app.add_option(option.names, *std::get<std::vector<std::string>*>(option.target), option.help)
        ->type_name(option.value_name);
  }
}

bool runs_sweeps(Command& command) {
  return std::ranges::any_of(command.options(), [](const Option& option) { return option.names == "--resume"; });
}

/// A complaint about an option starts with its name, and gains the line of the sweep file that set it.
Exit run_citing_origins(Command& command, const OptionOrigins& origins) {
  try {
    return command.run();
  } catch (const InputError& error) {
    const std::string complaint = error.what();
    const auto origin = origins.find(complaint.substr(0, complaint.find_first_of(": ")));
    if (origin == origins.end()) throw;
    throw InputError("{}: {}", origin->second, complaint);
  }
}

Exit dispatch(int argc, char** argv) {
  CLI::App app("Benchmarks distributed mutual exclusion and deadlock algorithms over real MPI.", "dmebench");
  app.set_version_flag("--version", [] { return fmt::format("dmebench {} ({})", program_version(), source_commit()); });
  app.require_subcommand(0, 1);
  const std::vector<std::unique_ptr<Command>> commands = all_commands();
  OptionText sweep_file;
  std::vector<std::string> names;
  std::vector<std::string> sweep_commands;
  for (const auto& command : commands) {
    const CommandHelp help = command->help();
    names.push_back(help.name);
    CLI::App& parser = *app.add_subcommand(help.name, help.summary)->footer("Examples:\n" + help.examples);
    for (const Option& option : command->options()) declare(parser, option);
    if (!runs_sweeps(*command)) continue;
    declare(parser, {"--config", "FILE.toml", "Read options from a sweep file; the command line wins", &sweep_file});
    sweep_commands.push_back(help.name);
  }
  if (argc > 1 && argv[1][0] != '-') parse_choice(argv[1], "the command", names);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return static_cast<Exit>(app.exit(request));
  } catch (const CLI::ParseError& error) {
    throw InputError("{}", error.what());
  }
  for (const auto& command : commands) {
    const std::string name = command->help().name;
    if (!app.got_subcommand(name)) continue;
    if (!sweep_file) return command->run();
    return run_citing_origins(*command, apply_sweep_file(*sweep_file, name, sweep_commands, command->options()));
  }
  throw InputError("name a command; `dmebench --help` lists them");
}

Exit run_and_complain(int argc, char** argv) {
  try {
    const Exit exit = dispatch(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
    throw std::system_error(errno, std::generic_category());
  } catch (const std::system_error& error) {
    const bool output_lost = std::ferror(stdout) != 0;
    fmt::print(stderr, "dmebench: {}\n",
               output_lost ? "cannot write to standard output: " + error.code().message() : error.what());
    return Exit::incomplete;
  } catch (const InputError& error) {
    // Every rank has the same error. If the others failed too, the launcher might kill the first before it spoke.
    if (mpi::current_launch().value_or(mpi::Launch{}).rank != 0) return Exit::fine;
    fmt::print(stderr, "dmebench: {}\n", error.what());
    return Exit::bad_input;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "dmebench: out of memory\n");
    return Exit::incomplete;
  }
}

}  // namespace

int run_program(int argc, char** argv) { return static_cast<int>(mpi::report_exit(run_and_complain(argc, argv))); }

}  // namespace dmebench::cli
