#include "model/build_info.hpp"

namespace dmebench {

std::string_view program_version() { return DMEBENCH_VERSION; }

std::string_view source_commit() {
  return
#include "commit.inc"
      ;
}

std::string_view compiler_name() { return DMEBENCH_COMPILER; }

}  // namespace dmebench
