#include "results/build_info.hpp"

#include "base/text.hpp"
#include "dmebench/origin.hpp"
#include "os/machine.hpp"

namespace dmebench::inline results {

std::string_view program_version() { return DMEBENCH_VERSION; }

std::string source_commit() {
  const std::string commit =
#include "commit.inc"
      ;
  const bool says_all = !detail::has_outside_algorithms && commit != "unknown" && !commit.ends_with("-dirty");
  return says_all ? commit : commit + '+' + digest_of(os::system_file("/proc/self/exe"));
}

std::string_view compiler_name() { return DMEBENCH_COMPILER; }

}  // namespace dmebench::inline results
