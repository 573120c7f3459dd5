#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {

/// Runs the program in a scratch folder.
class InFolder : public testing::Test {
 protected:
  [[nodiscard]] Finished run(const std::string& arguments, const std::string& environment = "") const {
    return shell(fmt::format("cd {} && {} {} {}", quoted(scratch.path("")), environment, quoted(build_path("dmebench")),
                             arguments));
  }
  [[nodiscard]] bool exists(std::string_view name) const { return std::filesystem::exists(scratch.path(name)); }

  Scratch scratch;
};

}  // namespace dmebench::test
