// The manual's tables of state counts are the expected values, so that neither can drift from the other.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "base/text.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/process.hpp"

namespace dmebench::test {
namespace {

/// The rows of the table in docs/checking.md whose heading has these words, with the heading first.
std::vector<std::vector<std::string>> table_headed(std::string_view words) {
  std::ifstream manual(source_path("docs/checking.md"));
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(manual, line) && (rows.empty() || line.starts_with('|'));) {
    if (rows.empty() ? !line.starts_with('|') || line.find(words) == std::string::npos : line.starts_with("|-"))
      continue;
    std::erase(line, '`');
    rows.push_back(split(line, "|"));
  }
  return rows;
}

void expect_states(const std::string& arguments, std::string states) {
  std::erase(states, ',');
  EXPECT_THAT(run_dmebench("check --time-budget 190s -a " + arguments).out,
              testing::ContainsRegex(" " + states + " .* passed"))
      << arguments;
}

TEST(StateCounts, WithCrashesAreTheManuals) {
  const auto rows = table_headed("--crashes 1");
  ASSERT_GT(rows.size(), 5);
  for (const auto& row : std::span(rows).subspan(1)) {
    for (std::size_t column = 1; column < row.size(); ++column)
      expect_states(row[0] + ' ' + rows[0][column], row[column]);
  }
}

TEST(StateCounts, AtTheLargestSizesAreTheManuals) {
  const auto rows = table_headed("N, one entry each");
  ASSERT_GT(rows.size(), 13);
  for (const auto& row : std::span(rows).subspan(1)) {
    expect_states(fmt::format("{} -n {} --cohort-bound 1", row[0], row[1]), row[2]);
    expect_states(fmt::format("{} -n {} --cohort-bound 1 --entries 2", row[0], row[3]), row[4]);
  }
}

}  // namespace
}  // namespace dmebench::test
