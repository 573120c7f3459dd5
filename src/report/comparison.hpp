// Whether one set of results is faster or slower than another.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/summary.hpp"
#include "report/tables.hpp"

namespace dmebench::report {

/// `failed` is a point that was ok and no longer is.
enum class Direction : std::uint8_t { cannot_tell, faster, slower, failed };

struct Change {
  const Row* before;
  const Row* after;
  const Measure* measure;
  /// Its p-value is corrected for the number of rows.
  std::optional<RankTest> test;
  Direction verdict = Direction::cannot_tell;
  /// Why it cannot tell, or how the point failed.
  std::string reason;

  [[nodiscard]] bool regression() const { return verdict >= Direction::slower; }
};

struct SectionChanges {
  const Section* before;
  const Section* after;
  std::vector<Change> changes;
};

struct Comparison {
  std::vector<SectionChanges> sections;
  /// Points that only one side has.
  std::size_t unmatched = 0;
};

/// A change counts only if its whole interval lies beyond `threshold`, a share such as 0.05. An InputError if the
/// two have no point in common.
Comparison compare(std::span<const Section> before, std::span<const Section> after, double threshold);

/// In any format but JSON.
std::string format_comparison(const Comparison& comparison, Format format);

}  // namespace dmebench::report
