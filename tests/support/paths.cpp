#include "tests/support/paths.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace dmebench::test {

std::filesystem::path source_path(std::string_view relative) { return std::filesystem::path(SOURCE_DIR) / relative; }

std::filesystem::path build_path(std::string_view relative) { return std::filesystem::path(BUILD_DIR) / relative; }

std::string mpiexec() { return MPIEXEC; }

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "dmebench-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  std::ofstream(path(name), std::ios::binary) << contents;
  return path(name);
}

std::string Scratch::read(std::string_view name) const {
  std::ostringstream text;
  text << std::ifstream(path(name), std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace dmebench::test
