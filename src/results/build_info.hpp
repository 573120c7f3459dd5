#pragma once

#include <string>
#include <string_view>

namespace dmebench::inline results {

std::string_view program_version();
/// With "+" and a digest of the program, unless the commit says all that went into it.
std::string source_commit();
std::string_view compiler_name();

}  // namespace dmebench::inline results
