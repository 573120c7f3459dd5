// The rows of a schedule, whichever way it was written.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace dmebench::deadlock {

struct ScheduleRow {
  enum class Action : std::uint8_t { share, lock, commit, roll_back };

  std::size_t line = 0;
  std::string_view process;
  Action action = Action::lock;
  /// Empty for the end of a transaction.
  std::string_view resource;
};
using TakeRow = std::function<void(const ScheduleRow&)>;

/// Reads a table with the columns process, action and resource, and perhaps mode.
void read_schedule_table(const std::string& name, std::string_view text, const TakeRow& take);

/// Whether a line starts as "r1(x) w2(x) c1" does, before any that could be the header of a table.
bool is_textbook_schedule(std::string_view text);
void read_textbook_schedule(const std::string& name, std::string_view text, const TakeRow& take);

/// Why neither form takes an unlock.
inline constexpr std::string_view kNoUnlock = "a lock is held until its transaction ends; leave unlocks out";

}  // namespace dmebench::deadlock
