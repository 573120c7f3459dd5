#include <algorithm>
#include <set>

#include "families/deadlock/case_table.hpp"
#include "families/deadlock/schedule_rows.hpp"

namespace dmebench::deadlock {
namespace {

using Action = ScheduleRow::Action;

/// A database's other modes, such as ROW EXCLUSIVE, conflict in ways of their own, and so are not taken for either.
std::optional<Action> mode_named(std::string_view word) {
  static const std::set<std::string> kShared{"shared", "share", "s", "sh", "read", "r", "for share", "access share"};
  static const std::set<std::string> kExclusive{"exclusive", "x", "ex",         "e",
                                                "write",     "w", "for update", "access exclusive"};
  const std::string name = lower_case(word);
  if (kShared.contains(name)) return Action::share;
  return kExclusive.contains(name) ? std::optional(Action::lock) : std::nullopt;
}

/// Modes under another heading would all pass for exclusive.
std::optional<std::size_t> find_modes(const input::Table& table, const std::set<std::size_t>& read) {
  for (const char* name : {"mode", "lock_mode", "lock_type"}) {
    if (const std::optional<std::size_t> column = table.column(name)) return column;
  }
  for (std::size_t column = 0; column < table.header().cells.size(); ++column) {
    const auto is_shared = [&](const input::TableRow& row) { return mode_named(row.cell(column)) == Action::share; };
    const auto fits = [&](const input::TableRow& row) {
      return row.cell(column).empty() || mode_named(row.cell(column));
    };
    if (read.contains(column) || !std::ranges::all_of(table.rows(), fits)) continue;
    if (std::ranges::none_of(table.rows(), is_shared)) continue;
    throw InputError("{}: the column '{}' may hold lock modes; name it 'mode', or take it out",
                     table.where(table.header()), table.header().cell(column));
  }
  return std::nullopt;
}

Action action_of(std::string_view verb, std::string_view mode, const std::string& where) {
  static const std::vector<std::string> kVerbs{"lock", "read", "write", "commit", "rollback", "abort"};
  const std::string word = lower_case(verb);
  if (word == "unlock" || word == "release") throw InputError("{}: {}", where, kNoUnlock);
  const std::string& action = kVerbs[parse_choice(verb, where + ": action", kVerbs)];
  if (action == "commit") return Action::commit;
  if (action == "rollback" || action == "abort") return Action::roll_back;
  if (mode.empty()) return action == "read" ? Action::share : Action::lock;
  const std::optional<Action> named = mode_named(mode);
  if (!named) throw InputError("{}: the mode '{}' is neither shared nor exclusive", where, mode);
  if (action == "write" && named == Action::share) throw InputError("{}: a write cannot be '{}'", where, mode);
  return *named;
}

}  // namespace

void read_schedule_table(const std::string& name, std::string_view text, const TakeRow& take) {
  input::Table table(name, text, limits::kLocks);
  table.use_header({"process", "action", "resource"});
  require_sound_rows(table);
  const Cells processes{table, "process"};
  const Cells actions{table, "action"};
  const Cells resources{table, "resource"};
  const std::optional<std::size_t> modes = find_modes(table, {processes.index, actions.index, resources.index});
  for (const input::TableRow& row : table.rows()) {
    const std::string_view process = processes(row);
    const Action action = action_of(actions(row), modes ? row.cell(*modes) : "", table.where(row));
    take({row.line, process, action, action < Action::commit ? resources(row) : ""});
  }
}

}  // namespace dmebench::deadlock
