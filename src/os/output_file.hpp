// A file that is written once and whole: a diagram, a page or a scenario.
#pragma once

#include <filesystem>
#include <string>

namespace dmebench::os {

/// An InputError if the file cannot be written, or exists and may not be replaced. Call it before the work.
void check_output_path(const std::filesystem::path& path, bool overwrite);
/// Makes the same check. If the write fails, an existing file stays as it was.
void write_output_file(const std::filesystem::path& path, const std::string& contents, bool overwrite);

}  // namespace dmebench::os
