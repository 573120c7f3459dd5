// The parts of a result file's text, for writing it a record at a time.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/record.hpp"

namespace dmebench::inline results {

class ResultEncoder {
 public:
  /// The text of `results` up to kEnding.
  std::string start(std::span<const ResultSet> results);
  /// The text of one more record of the last set.
  std::string add(const Record& record) { return entry(record, last_launch_); }

  static constexpr std::string_view kEnding = "\n]}\n";

 private:
  std::string entry(const Record& record, std::size_t launch);

  std::map<PointKey, std::size_t> point_numbers_;
  std::size_t last_launch_ = 0;
};

}  // namespace dmebench::inline results
