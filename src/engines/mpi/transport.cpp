#include "engines/mpi/transport.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "base/text.hpp"
#include "engines/mpi/environment.hpp"
#include "engines/mpi/world.hpp"

namespace dmebench::mpi {
namespace {

using Names = std::vector<std::string>;

/// Negative if there is none. MPI_T would not do: it loads every component again, chosen or not.
int find_open_mpi_variable(const char* framework, const char* component, const char* name) {
  using Find = int (*)(const char*, const char*, const char*, const char*);
  static const auto kFind = reinterpret_cast<Find>(dlsym(RTLD_DEFAULT, "mca_base_var_find"));
  return kFind == nullptr ? -1 : kFind(nullptr, framework, component, name);
}

/// Open MPI closes the components that it does not choose, and their variables go with them.
Names still_open(const char* framework, Names components) {
  std::erase_if(components, [&](const std::string& component) {
    return find_open_mpi_variable(framework, component.c_str(), "major_version") < 0;
  });
  return components;
}

std::string open_mpi_transport() {
  const Names layers = still_open("pml", {"ob1", "ucx", "cm"});
  if (layers.size() != 1) return "";
  Names carriers;
  if (layers.front() == "cm") carriers = still_open("mtl", {"ofi", "psm", "psm2", "portals4"});
  if (layers.front() == "ob1") {
    // Version 4 calls shared memory vader, and keeps an empty sm.
    const bool vader = mpi_library().starts_with("Open MPI v4");
    carriers = still_open(
        "btl", {vader ? "vader" : "sm", "smcuda", "openib", "uct", "ofi", "ugni", "usnic", "portals4", "tcp"});
  }
  return layers.front() + (carriers.empty() ? "" : fmt::format(" over {}", fmt::join(carriers, ", ")));
}

/// MPICH's version has a line such as "MPICH Device: ch4:ucx ofi", and it takes the first unless it is told otherwise.
std::string mpich_transport() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  for (const std::string& line : split(text.data(), "\n")) {
    const Names words = split(line, " \t");
    const auto label = std::ranges::find(words, "Device:");
    if (words.end() - label < 2) continue;
    const std::string asked = text_of("MPIR_CVAR_CH4_NETMOD");
    return asked.empty() ? label[1] : "ch4:" + asked;
  }
  return "";
}

}  // namespace

std::string mpi_transport() {
  std::string chosen = open_mpi_transport();
  if (chosen.empty()) chosen = mpich_transport();
  Names parts{chosen.empty() ? "unknown" : chosen};
  // UCX and libfabric choose again, within these.
  for (const auto& [library, name] : {std::pair{"ucx", "UCX_TLS"}, {"ofi", "FI_PROVIDER"}, {"", "I_MPI_FABRICS"}}) {
    const bool applies = chosen.empty() || chosen.find(library) != std::string::npos;
    if (applies && !text_of(name).empty()) parts.push_back(fmt::format("{}={}", name, text_of(name)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

void warn_of_idle_infiniband() {
  const Names words = split(open_mpi_transport(), ", ");
  const Names slow{"ob1", "over", "vader", "sm", "smcuda", "tcp"};
  const auto is_slow = [&](const std::string& word) { return std::ranges::count(slow, word) > 0; };
  std::error_code absent;
  if (words.empty() || !std::ranges::all_of(words, is_slow) ||
      std::filesystem::is_empty("/sys/class/infiniband", absent) || absent) {
    return;
  }
  fmt::print(stderr,
             "dmebench: this host has InfiniBand, but Open MPI chose TCP, so messages between hosts are slow; build "
             "against the cluster's own MPI, or set OMPI_MCA_pml=ucx\n");
}

std::string open_mpi_setting(const char* framework) {
  using Get = int (*)(int, void*, void*, void*);
  static const auto kGet = reinterpret_cast<Get>(dlsym(RTLD_DEFAULT, "mca_base_var_get_value"));
  const int index = find_open_mpi_variable(framework, nullptr, nullptr);
  const char* const* value = nullptr;
  if (index < 0 || kGet(index, static_cast<void*>(&value), nullptr, nullptr) != 0 || *value == nullptr) return "";
  return *value;
}

}  // namespace dmebench::mpi
