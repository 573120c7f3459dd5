#include "base/limits.hpp"
#include "cli/command.hpp"
#include "os/machine.hpp"

namespace dmebench::cli {
namespace {

class CheckCommand final : public Command {
 public:
  [[nodiscard]] CommandHelp help() const override {
    return {"check", "Check algorithms in every interleaving, on a few sites",
            "  dmebench check -a all -n 3\n"
            "  dmebench check -a ricart-agrawala,suzuki-kasami -n 2 --entries 2 --reorder\n"
            "  dmebench check -a maekawa-basic -n 3 --out deadlock.scenario\n"
            "  dmebench check -a detectors -n 3"};
  }

  std::vector<Option> options() override {
    const std::vector<Option> own{
        {"-a,--algorithms", "NAMES", "Names from `dmebench list`, with commas between, or `detectors` (all mutexes)",
         &algorithms_},
        {"-n,--sites", "N", "The number of sites, or a list of them (3)", &sites_},
        {"--time-budget", "DURATION", "Give up on a search after this long (60s)", &time_budget_},
        {"--memory-budget", "MIB", "Give up on a search past this many MiB (half of free memory)", &memory_budget_},
    };
    return own + roles_.options();
  }

  Exit run() override {
    CheckContext context{.algorithms = algorithms_, .search = search_options()};
    if (sites_) context.sites = parse_site_list(*sites_, "--sites", 1, limits::kCheckedSites);
    return roles_.choose(family_naming(algorithms_)).run(context);
  }

 private:
  [[nodiscard]] check::SearchOptions search_options() const {
    constexpr double kMebibyte = 1 << 20;
    const auto free_mebibytes = static_cast<std::uint64_t>(os::available_memory() / kMebibyte);
    const std::uint64_t mebibytes =
        memory_budget_ ? parse_count(*memory_budget_, "--memory-budget (MiB)", 1, free_mebibytes) : free_mebibytes / 2;
    return {.time_budget = parse_duration(time_budget_.value_or("60s"), "--time-budget"),
            .memory_budget = static_cast<double>(mebibytes) * kMebibyte};
  }

  OptionText algorithms_, sites_, time_budget_, memory_budget_;
  Roles<Checking> roles_{&Family::checking};
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace dmebench::cli
