#include "engines/mpi/launcher.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <future>
#include <sstream>
#include <system_error>
#include <vector>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "engines/mpi/binding.hpp"
#include "engines/mpi/environment.hpp"
#include "os/cores.hpp"
#include "os/machine.hpp"

namespace dmebench::mpi {
namespace {

/// Names the process that started mpirun.
constexpr const char* kParentVariable = "DMEBENCH_PARENT";
constexpr const char* kLauncherVariable = "DMEBENCH_MPIEXEC";
constexpr const char* kStatusVariable = "DMEBENCH_STATUS_FILE";
constexpr std::string_view kStatusWords = "dmebench: exit status ";

std::atomic<pid_t> launcher_process{0};
std::atomic<int> interrupts{0};

/// mpirun kills its ranks soon after INT or TERM, but passes USR1 on and lets them end cleanly.
void pass_interrupt_on(int /*signal*/) { kill(launcher_process, ++interrupts < 3 ? SIGUSR1 : SIGTERM); }

/// As settings and not as flags, so that other MPIs ignore them, and the user's own settings win.
void configure_open_mpi() {
  for (const char* name :
       {"OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_MCA_rmaps_base_oversubscribe"}) {
    setenv(name, "1", 0);
  }
  // It would bind every launch to the same first cores. The ranks bind themselves to free ones.
  setenv("OMPI_MCA_hwloc_base_binding_policy", "none", 0);
  setenv("PRTE_MCA_hwloc_default_binding_policy", "none", 0);
  setenv("OMPI_MCA_mca_base_env_list", kStatusVariable, 0);  // in case the first rank is reached by ssh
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

void say_status(std::FILE* file, Exit exit) { fmt::print(file, "{}{}\n", kStatusWords, static_cast<int>(exit)); }

[[noreturn]] void become_launcher(const std::string& launcher, int ranks, std::string_view standard_input) {
  std::vector<std::string> words;
  std::istringstream command_line(os::system_file("/proc/self/cmdline"));
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  words.front() = std::filesystem::read_symlink("/proc/self/exe");
  words.insert(words.begin(), {launcher, "-n", std::to_string(ranks)});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  configure_open_mpi();
  if (in_slurm_shell()) leave_slurm_step();
  setenv(kStatusVariable, "-", 1);
  setenv(kParentVariable, std::to_string(getppid()).c_str(), 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  setpgid(0, 0);  // Ctrl-C then reaches only the parent
  std::signal(SIGTTOU, SIG_IGN);
  replace_standard_input(standard_input);
  execvp(arguments.front(), arguments.data());
  fmt::print(stderr, "dmebench: cannot run {}: {}; install MPI, name its launcher in {}, or pass --engine sim\n",
             launcher, std::strerror(errno), kLauncherVariable);
  say_status(stderr, text_of(kLauncherVariable).empty() ? Exit::incomplete : Exit::bad_input);
  _exit(0);
}

/// Copies the launcher's standard error to ours, and picks the first rank's status out of it.
std::optional<Exit> relay_errors(int pipe) {
  std::optional<Exit> status;
  std::string pending;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(pipe, block.data(), block.size())) > 0;) {
    pending.append(block.data(), size);
    for (std::size_t end = 0; (end = pending.find('\n')) != std::string::npos; pending.erase(0, end + 1)) {
      std::string_view line(pending.data(), end + 1);
      if (const std::size_t at = line.find(kStatusWords); at != std::string_view::npos) {
        status = static_cast<Exit>(std::clamp(line[at + kStatusWords.size()] - '0', 0, 3));
        line = line.substr(0, at);
      }
      const bool echoes_interrupt = interrupts > 0 && line.find("Forwarding signal") != std::string_view::npos;
      if (!echoes_interrupt) std::fwrite(line.data(), 1, line.size(), stderr);
    }
  }
  std::fputs(pending.c_str(), stderr);
  return status;
}

/// Copies the launcher's standard output to ours, since mpirun would lose a failed write in silence.
/// Returns the error number of such a write, or 0.
int relay_output(int pipe) {
  int error = 0;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(pipe, block.data(), block.size())) > 0;) {
    if (error == 0 && (std::fwrite(block.data(), size, 1, stdout) != 1 || std::fflush(stdout) != 0)) error = errno;
  }
  return error;
}

void explain_failure(const std::string& launcher, int status) {
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (code == static_cast<int>(Exit::incomplete)) return;  // a rank gave up, and said why
  if (code > 128)
    return fmt::print(stderr, "dmebench: a rank or mpirun died (status {}), so the run is incomplete\n", code);
  if (launcher != own_launcher()) {
    fmt::print(stderr, "dmebench: {} may be another MPI's launcher; this program's own is {}\n", launcher,
               own_launcher());
  }
  const std::vector<std::string> settings = variables_starting({"OMPI_MCA_", "PRTE_MCA_", "MPIR_CVAR_", "I_MPI_"});
  fmt::print(
      stderr,
      "dmebench: the launch failed: {0} ended with status {1} before the first rank had finished, and any message "
      "of MPI's is above. Try `{0} -n 2 hostname`{2}, or pass --engine sim\n",
      launcher, code, settings.empty() ? "" : fmt::format(", check {}", fmt::join(settings, " ")));
}

}  // namespace

std::optional<Launch> current_launch() {
  if (in_slurm_shell()) return std::nullopt;
  if (const auto rank = variable("OMPI_COMM_WORLD_RANK")) {
    return Launch{*rank, variable("OMPI_COMM_WORLD_SIZE").value_or(0)};
  }
  const int tasks = variable("SLURM_STEP_NUM_TASKS").value_or(0);
  if (const auto rank = variable("PMI_RANK")) return Launch{*rank, variable("PMI_SIZE").value_or(tasks)};
  if (const auto rank = variable("PMIX_RANK")) return Launch{*rank, tasks};
  if (tasks > 1) return Launch{variable("SLURM_PROCID").value_or(0), tasks, false};
  return std::nullopt;
}

std::string own_launcher() { return std::filesystem::exists(DMEBENCH_MPIEXEC) ? DMEBENCH_MPIEXEC : "mpiexec"; }

int default_ranks() {
  const int tasks = std::min(variable("SLURM_NTASKS").value_or(0), limits::kSelfLaunchedRanks);
  return std::max(ranks_to_fill(os::read_machine(), os::cpu_quota()), tasks);
}

Exit relaunch(int ranks, std::string_view standard_input) {
  const std::string launcher = text_of(kLauncherVariable).empty() ? own_launcher() : text_of(kLauncherVariable);
  if (variable(kParentVariable)) {
    throw InputError("{} started the program without MPI's settings; name the right launcher in {}", launcher,
                     kLauncherVariable);
  }
  if (ranks > limits::kSelfLaunchedRanks) {
    throw InputError("--sites: {} is past the {} ranks that dmebench starts itself; use mpirun, srun or --engine sim",
                     ranks, limits::kSelfLaunchedRanks);
  }
  std::array<int, 2> errors{};
  std::array<int, 2> output{};
  const pid_t child = pipe2(errors.data(), O_CLOEXEC) == 0 && pipe2(output.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) {
    fmt::print(stderr, "dmebench: cannot start {}: {}\n", launcher, std::strerror(errno));
    return Exit::incomplete;
  }
  if (child == 0) {
    dup2(errors[1], STDERR_FILENO);
    dup2(output[1], STDOUT_FILENO);
    become_launcher(launcher, ranks, standard_input);
  }
  close(errors[1]);
  close(output[1]);
  launcher_process = child;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, pass_interrupt_on);

  std::future<int> relayed = std::async(std::launch::async, relay_output, output[0]);
  const std::optional<Exit> reported = relay_errors(errors[0]);
  const int output_error = relayed.get();
  close(errors[0]);
  close(output[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (!reported && interrupts == 0) explain_failure(launcher, status);
  if (output_error != 0) throw std::system_error(output_error, std::generic_category());
  return reported.value_or(Exit::incomplete);
}

Exit report_exit(Exit exit) {
  const std::string path = text_of(kStatusVariable);
  if (path.empty() || current_launch().value_or(Launch{}).rank != 0) return exit;
  std::fflush(stdout);
  std::FILE* file = path == "-" ? stderr : std::fopen(path.c_str(), "we");
  if (file == nullptr) return exit;
  say_status(file, exit);
  return file == stderr || std::fclose(file) == 0 ? Exit::fine : exit;
}

std::string watched_terminal() {
  std::error_code unknown;
  const pid_t watched = current_launch() ? variable(kParentVariable).value_or(getppid()) : getpid();
  const std::string device = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", watched), unknown);
  return device.starts_with("/dev/pts/") || device.starts_with("/dev/tty") ? device : "";
}

}  // namespace dmebench::mpi
