#include "engines/mpi/launcher.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <vector>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "os/machine.hpp"

namespace dmebench::mpi {
namespace {

/// Names the process that started mpirun.
constexpr const char* kParentVariable = "DMEBENCH_PARENT";

std::atomic<pid_t> launcher_process{0};
std::atomic<int> interrupts{0};

std::optional<int> variable(const char* name) {
  const char* text = std::getenv(name);
  const std::optional<double> number = text == nullptr ? std::nullopt : to_number(text);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

/// mpirun kills its ranks soon after INT or TERM, but passes USR1 on and lets them end cleanly.
void pass_interrupt_on(int /*signal*/) { kill(launcher_process, ++interrupts < 3 ? SIGUSR1 : SIGTERM); }

/// As settings and not as flags, so that other MPIs ignore them, and the user's own settings win.
void configure_open_mpi() {
  for (const char* name : {"OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_MCA_orte_execute_quiet",
                           "OMPI_MCA_rmaps_base_oversubscribe", "PRTE_MCA_prte_execute_quiet"}) {
    setenv(name, "1", 0);
  }
  setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 0);
  // Open MPI wants to find a remote shell even when it starts nothing remote.
  if (!std::filesystem::exists("/usr/bin/ssh")) setenv("OMPI_MCA_plm_rsh_agent", "ssh : rsh : false", 0);
}

/// A file in memory, since a pipe would need a writer for as long as the launcher reads.
void replace_standard_input(std::string_view text) {
  const int file = memfd_create("standard input", MFD_CLOEXEC);
  if (pwrite(file, text.data(), text.size(), 0) == std::ssize(text) && dup2(file, STDIN_FILENO) >= 0) return;
  fmt::print(stderr, "dmebench: cannot pass standard input on to the ranks: {}\n", std::strerror(errno));
  _exit(static_cast<int>(Exit::incomplete));
}

[[noreturn]] void become_launcher(int ranks, std::string_view standard_input) {
  std::vector<std::string> words;
  std::istringstream command_line(os::system_file("/proc/self/cmdline"));
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  words.front() = std::filesystem::read_symlink("/proc/self/exe");
  const bool moved = !std::filesystem::exists(DMEBENCH_MPIEXEC);
  words.insert(words.begin(), {moved ? "mpiexec" : DMEBENCH_MPIEXEC, "-n", std::to_string(ranks)});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  configure_open_mpi();
  setenv(kParentVariable, std::to_string(getppid()).c_str(), 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  setpgid(0, 0);  // Ctrl-C then reaches only the parent
  std::signal(SIGTTOU, SIG_IGN);
  replace_standard_input(standard_input);
  execvp(arguments.front(), arguments.data());
  fmt::print(stderr, "dmebench: cannot run {}: {}; install MPI, or pass --engine sim\n", words.front(),
             std::strerror(errno));
  _exit(static_cast<int>(Exit::bad_input));
}

}  // namespace

std::optional<Launch> current_launch() {
  if (const auto rank = variable("OMPI_COMM_WORLD_RANK")) {
    return Launch{*rank, variable("OMPI_COMM_WORLD_SIZE").value_or(0)};
  }
  const int tasks = variable("SLURM_STEP_NUM_TASKS").value_or(0);
  if (const auto rank = variable("PMI_RANK")) return Launch{*rank, variable("PMI_SIZE").value_or(tasks)};
  if (const auto rank = variable("PMIX_RANK")) return Launch{*rank, tasks};
  if (tasks > 1) return Launch{variable("SLURM_PROCID").value_or(0), tasks, false};
  return std::nullopt;
}

Exit relaunch(int ranks, std::string_view standard_input) {
  if (variable(kParentVariable)) throw InputError("{} started the program without MPI's settings", DMEBENCH_MPIEXEC);
  if (ranks > limits::kSelfLaunchedRanks) {
    throw InputError("--sites: {} is past the {} ranks that dmebench starts itself; use mpirun, srun or --engine sim",
                     ranks, limits::kSelfLaunchedRanks);
  }
  const pid_t child = fork();
  if (child < 0) throw InputError("cannot start mpirun: {}", std::strerror(errno));
  if (child == 0) become_launcher(ranks, standard_input);
  launcher_process = child;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, pass_interrupt_on);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (code <= static_cast<int>(Exit::incomplete) && (interrupts == 0 || code == 0)) return static_cast<Exit>(code);
  if (interrupts == 0)
    fmt::print(stderr, "dmebench: a rank or mpirun died (status {}), so the run is incomplete\n", code);
  return Exit::incomplete;
}

std::string watched_terminal() {
  std::error_code unknown;
  const pid_t watched = current_launch() ? variable(kParentVariable).value_or(getppid()) : getpid();
  const std::string device = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", watched), unknown);
  return device.starts_with("/dev/pts/") || device.starts_with("/dev/tty") ? device : "";
}

}  // namespace dmebench::mpi
