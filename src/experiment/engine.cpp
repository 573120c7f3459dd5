#include "experiment/engine.hpp"

#include <array>
#include <ctime>

#include "os/cores.hpp"
#include "os/machine.hpp"
#include "results/build_info.hpp"

namespace dmebench::inline experiment {

Provenance local_provenance() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> date{};
  const std::size_t length = std::strftime(date.data(), date.size(), "%FT%TZ", std::gmtime(&now));
  const os::Machine machine = os::read_machine();
  return {.date = std::string(date.data(), length),
          .version = std::string(program_version()),
          .commit = source_commit(),
          .compiler = std::string(compiler_name()),
          .processor = machine.processor,
          .hosts = {os::host_name()},
          .cores = machine.count_cores(machine.allowed),
          .threads = static_cast<int>(machine.allowed.size()),
          .cpu_quota = os::cpu_quota().cpus};
}

std::optional<Outcome> conclude(std::unique_ptr<Experiment> experiment, Ending ending, const std::string& failure) {
  if (ending == Ending::interrupted) return std::nullopt;
  Measurement measurement =
      ending == Ending::failed ? Measurement{.status = Status::error, .detail = failure} : experiment->conclude(ending);
  return Outcome{std::move(measurement), std::move(experiment)};
}

}  // namespace dmebench::inline experiment
