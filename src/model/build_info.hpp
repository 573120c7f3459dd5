#pragma once

#include <string_view>

namespace dmebench {

std::string_view program_version();
std::string_view source_commit();
std::string_view compiler_name();

}  // namespace dmebench
