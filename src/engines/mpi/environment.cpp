#include "engines/mpi/environment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <numeric>

#include "base/text.hpp"
#include "os/cores.hpp"
#include "os/machine.hpp"

namespace dmebench::mpi {

std::string text_of(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? "" : text;
}

std::optional<int> variable(const char* name) {
  const std::optional<double> number = to_number(text_of(name));
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::vector<std::string> variables_starting(const std::vector<std::string_view>& prefixes) {
  std::vector<std::string> found;
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view setting = *each;
    if (std::ranges::any_of(prefixes, [&](auto prefix) { return setting.starts_with(prefix); }))
      found.emplace_back(setting);
  }
  return found;
}

bool in_slurm_shell() {
  const std::optional<int> task = variable("SLURM_TASK_PID");
  if (!variable("SLURM_PTY_PORT") || !task || *task == getpid()) return false;
  // The tasks of an srun inside the shell inherit SLURM_PTY_PORT, but not the terminal.
  std::error_code unknown;
  const std::string input = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/0", *task), unknown);
  if (!input.starts_with("/dev/pts/")) return false;
  // An mpirun inside the shell gives its ranks variables that the shell did not have.
  const std::vector<std::string> shells = split(os::system_file(fmt::format("/proc/{}/environ", *task)), {"\0", 1});
  return std::ranges::all_of(
      variables_starting({"OMPI_COMM_WORLD_RANK=", "MPI_LOCALRANKID=", "PMI_RANK=", "PMIX_NAMESPACE="}),
      [&](const std::string& setting) { return std::ranges::count(shells, setting) > 0; });
}

void leave_slurm_step() {
  // mpirun reaches other nodes with srun, which would wait for the CPUs that the shell's own step holds.
  setenv("SLURM_OVERLAP", "1", 0);
  for (const std::string& setting : variables_starting({"PMI_", "PMIX_", "SLURM_CPU_BIND"})) {
    if (!setting.starts_with("PMIX_MCA_")) unsetenv(setting.substr(0, setting.find('=')).c_str());
  }
  // The shell may be bound to one task's CPUs. It takes the rest only if a cgroup keeps it to the job's.
  const std::vector<int> own = os::allowed_cpus();
  std::vector<int> all(sysconf(_SC_NPROCESSORS_CONF));
  std::iota(all.begin(), all.end(), 0);
  if (variable("SLURM_STEP_NUM_TASKS") > 1 && os::bind_to(all) &&
      std::ssize(os::allowed_cpus()) > variable("SLURM_CPUS_ON_NODE").value_or(0)) {
    os::bind_to(own);
  }
}

}  // namespace dmebench::mpi
