#include "model/build_info.hpp"

#include "dmebench/origin.hpp"
#include "model/machine.hpp"
#include "model/text.hpp"

namespace dmebench {

std::string_view program_version() { return DMEBENCH_VERSION; }

std::string source_commit() {
  const std::string commit =
#include "commit.inc"
      ;
  const bool says_all = !detail::has_outside_algorithms && commit != "unknown" && !commit.ends_with("-dirty");
  return says_all ? commit : commit + '+' + digest_of(system_file("/proc/self/exe"));
}

std::string_view compiler_name() { return DMEBENCH_COMPILER; }

}  // namespace dmebench
