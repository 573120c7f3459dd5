#include "os/output_file.hpp"

#include <system_error>

#include "base/error.hpp"
#include "os/growing_file.hpp"

namespace dmebench::os {

void check_output_path(const std::filesystem::path& path, bool overwrite) {
  require_writable(path);
  if (!overwrite && std::filesystem::exists(path)) {
    throw InputError("{} exists; pass --overwrite to replace it, or name another file", path.string());
  }
}

void write_output_file(const std::filesystem::path& path, const std::string& contents, bool overwrite) {
  const WriteLock lock(path);
  check_output_path(path, overwrite);
  try {
    const GrowingFile file(path, contents, "");
  } catch (const std::system_error& error) {
    throw InputError("{}", error.what());
  }
}

}  // namespace dmebench::os
