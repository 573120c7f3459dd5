#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dmebench::test {

std::filesystem::path source_path(std::string_view relative);
std::filesystem::path build_path(std::string_view relative);
/// The launcher of the MPI that the program was built with.
std::string mpiexec();

/// A folder that lasts as long as one test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(std::string_view name) const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view contents) const;
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace dmebench::test
