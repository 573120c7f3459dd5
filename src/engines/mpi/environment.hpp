// What a launcher or Slurm has left in this process's environment.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dmebench::mpi {

/// Empty if the variable is not set.
std::string text_of(const char* name);
std::optional<int> variable(const char* name);
/// Each as NAME=VALUE.
std::vector<std::string> variables_starting(const std::vector<std::string_view>& prefixes);

/// Says whether this is a command of the shell of `srun --pty bash`, which has a task's variables but is no MPI rank.
bool in_slurm_shell();
/// Lets a launcher that such a command starts use the whole allocation.
void leave_slurm_step();

}  // namespace dmebench::mpi
