#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace dmebench::mpi {

/// What mpirun, mpiexec or srun has told this process.
struct Launch {
  int rank = 0;
  /// 0 if the launcher does not say.
  int size = 0;
  /// False for srun with no --mpi plugin, which gives its tasks no way to find each other.
  bool connected = true;
};

/// Nothing if no launcher started this process.
std::optional<Launch> current_launch();

/// The mpiexec of the MPI that the program was built with.
std::string own_launcher();

/// How many ranks to start when nothing says.
int default_ranks();

/// Runs this same command line on `ranks` ranks, and passes interrupts on to them. The first reads `standard_input`.
/// Returns what that rank reported, or `incomplete` if it did not.
Exit relaunch(int ranks, std::string_view standard_input);

/// A launcher's own failures exit 1 too. So if DMEBENCH_STATUS_FILE names a file, or is "-" for standard error, the
/// first rank writes its status there, and this returns `fine`. Otherwise it returns `exit`.
Exit report_exit(Exit exit);

/// The device at which a person is watching standard error, which a launcher may be relaying. Empty if there is none.
std::string watched_terminal();

}  // namespace dmebench::mpi
