// What MPI has chosen to carry messages. The standard gives no way to ask. Call these once MPI has started.
#pragma once

#include <string>

namespace dmebench::mpi {

/// Such as "ob1 over vader, tcp" or "ch4:ofi, FI_PROVIDER=verbs".
std::string mpi_transport();

/// Warns if this host has InfiniBand, and MPI has only TCP to reach other hosts with.
void warn_of_idle_infiniband();

/// The components that a framework may use, from the environment or from a file. Empty under other MPIs.
std::string open_mpi_setting(const char* framework);

}  // namespace dmebench::mpi
