#include "families/deadlock/graph_formats.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::deadlock {
namespace {

/// A view that has several pairs is read by the first here. An age column is used if it is there.
const std::vector<GraphColumns>& known_columns() {
  static const std::vector<GraphColumns> kKnown{
      {"waiter", "holder", "age", "holder_age"},
      // Citus
      {"waiting_gpid", "blocking_gpid"},
      // MySQL and MariaDB: sys.innodb_lock_waits, and the tables behind it
      {"waiting_pid", "blocking_pid", "waiting_trx_started", "blocking_trx_started"},
      {"waiting_trx_id", "blocking_trx_id", "waiting_trx_started", "blocking_trx_started"},
      {"requesting_trx_id", "blocking_trx_id"},
      {"requesting_engine_transaction_id", "blocking_engine_transaction_id"},
      // Greenplum and TiDB hand out transaction ids in order.
      {"waiter_dxid", "holder_dxid", "waiter_dxid", "holder_dxid"},
      {"waiter_sessionid", "holder_sessionid"},
      {"trx_id", "current_holding_trx_id", "trx_id", "current_holding_trx_id"},
      {"try_lock_trx_id", "trx_holding_lock", "try_lock_trx_id", "trx_holding_lock"},
      // PostgreSQL has no view, so these are the names that queries give to pg_blocking_pids() or to a join.
      {"blocked_pid", "blocking_pid", "xact_start"},
      {"blocked_pid", "blocking_pids", "xact_start"},
      {"pid", "pg_blocking_pids", "xact_start"},
      {"pid", "blocked_by", "xact_start"},
      {"pid", "blocking_pids", "xact_start"},
      {"pid", "blocking_pid", "xact_start"},
  };
  return kKnown;
}

constexpr std::array kParts{&GraphColumns::waiter,     &GraphColumns::holder,      &GraphColumns::age,
                            &GraphColumns::holder_age, &GraphColumns::waiter_site, &GraphColumns::holder_site};

GraphColumns parse_columns(const std::string& text) {
  GraphColumns columns;
  if (split(text).empty()) throw InputError("--columns: the list is empty");
  for (const std::string& pair : split(text)) {
    const std::vector<std::string> sides = split(pair, "=");
    if (sides.size() != 2) {
      throw InputError("--columns: '{}' is not PART=HEADING, as in waiter=pid,holder=blocked_by,age=xact_start", pair);
    }
    std::string& heading =
        columns.*kParts.at(parse_choice(sides[0], "--columns",
                                        {"waiter", "holder", "age", "holder_age", "waiter_site", "holder_site"}));
    if (!heading.empty()) throw InputError("--columns: {} is given twice", sides[0]);
    heading = sides[1];
  }
  return columns;
}

/// The known columns that go with those that the user named.
GraphColumns find_header(input::Table& table, const GraphColumns& named) {
  std::vector<GraphColumns> candidates = known_columns();
  for (GraphColumns& each : candidates) {
    const bool renamed = (!named.waiter.empty() && named.waiter != each.waiter) ||
                         (!named.holder.empty() && named.holder != each.holder);
    if (renamed || !named.age.empty()) each.age = each.holder_age = "";
    if (!named.waiter.empty()) each.waiter = named.waiter;
    if (!named.holder.empty()) each.holder = named.holder;
  }
  // Each candidate is tried against the headings near the top, since a search of every row for each would be slow.
  constexpr std::size_t kRowsSearched = 1000;
  std::set<std::string> seen;
  for (const input::TableRow& row : table.rows()) {
    if (row.is_header || std::cmp_less(&row - table.rows().data(), kRowsSearched)) {
      std::ranges::transform(row.cells, std::inserter(seen, seen.end()), input::column_key);
    }
  }
  for (const GraphColumns& each : candidates) {
    const bool likely = seen.contains(input::column_key(each.waiter)) && seen.contains(input::column_key(each.holder));
    if (likely && table.try_header({each.waiter, each.holder})) return each;
  }
  try {
    table.use_header({candidates.front().waiter, candidates.front().holder});
  } catch (const InputError& missing) {
    throw InputError("{}; --columns waiter=NAME,holder=NAME takes any others", missing.what());
  }
  return candidates.front();
}

std::string_view digits_at(std::string_view text) { return text.substr(0, text.find_first_not_of("0123456789")); }

/// The two processes of "Process 701 waits for ShareLock on transaction 55; blocked by process 702."
std::optional<std::pair<std::string, std::string>> wait_ending_at(std::string_view text, std::size_t mark,
                                                                  std::string_view holder) {
  constexpr std::string_view kStart = "Process ";
  constexpr std::size_t kLongestLock = 300;
  const std::string_view before = text.substr(0, mark).substr(mark - std::min(mark, kLongestLock));
  const std::size_t start = before.rfind(kStart);
  if (start == std::string_view::npos || holder.empty()) return std::nullopt;
  const std::string_view rest = before.substr(start + kStart.size());
  const std::string_view waiter = digits_at(rest);
  if (waiter.empty() || !rest.substr(waiter.size()).starts_with(" waits for ")) return std::nullopt;
  return std::pair(std::string(waiter), std::string(holder));
}

/// A log's deadlocks happened at different times, so a process that is in a second one is another transaction there.
void tell_apart(std::vector<input::TableRow>& message, std::map<std::string, int>& appearances) {
  std::set<std::string> processes;
  for (const input::TableRow& wait : message) processes.insert(wait.cells.begin(), wait.cells.end());
  for (const std::string& process : processes) ++appearances[process];
  for (input::TableRow& wait : message) {
    for (std::string& process : wait.cells) {
      if (const int count = appearances[process]; count > 1) process += fmt::format("/{}", count);
    }
  }
}

}  // namespace

GraphColumns use_graph_header(input::Table& table, const std::optional<std::string>& named) {
  const GraphColumns given = named ? parse_columns(*named) : GraphColumns{};
  if (!given.waiter.empty() && input::column_key(given.waiter) == input::column_key(given.holder)) {
    throw InputError("--columns: the waiter and the holder are both '{}'", given.waiter);
  }
  GraphColumns columns = find_header(table, given);
  columns.waiter_site = "waiter_site";
  columns.holder_site = "holder_site";
  for (const auto part : kParts) {
    if (!(given.*part).empty()) columns.*part = given.*part;
    if (!(columns.*part).empty() && table.column(columns.*part)) continue;
    if (!(given.*part).empty()) {
      throw InputError("{}: there is no column '{}', which --columns names", table.where(table.header()), given.*part);
    }
    (columns.*part).clear();
  }
  return columns;
}

std::optional<input::Table> waits_in_log(const std::string& name, std::string_view text) {
  constexpr std::string_view kMark = "; blocked by process ";
  std::vector<input::TableRow> rows{{.cells = {"waiter", "holder"}}};
  std::vector<input::TableRow> message;
  std::map<std::string, int> appearances;
  const auto end_message = [&] {
    tell_apart(message, appearances);
    std::ranges::move(message, std::back_inserter(rows));
    message.clear();
  };
  std::size_t line = 1;
  for (std::size_t counted = 0, mark = text.find(kMark); mark != std::string_view::npos;
       mark = text.find(kMark, mark + 1)) {
    const auto wait = wait_ending_at(text, mark, digits_at(text.substr(mark + kMark.size())));
    if (!wait) continue;
    line += std::ranges::count(text.substr(counted, mark - counted), '\n');
    counted = mark;
    // A message goes once round its cycle. One that was cut short would read as no deadlock.
    if (!message.empty() && message.back().cells[1] != wait->first) break;
    message.push_back({line, {wait->first, wait->second}});
    if (wait->second == message.front().cells[0]) end_message();
  }
  if (!message.empty()) {
    throw InputError("{}:{}: the deadlock message is cut short; it does not say what process {} waits for", name,
                     message.back().line, message.back().cells[1]);
  }
  if (rows.size() == 1) return std::nullopt;
  return input::Table(name, std::move(rows));
}

std::optional<std::vector<std::string>> array_in(std::string_view cell) {
  if (!(cell.starts_with('{') && cell.ends_with('}')) && !(cell.starts_with('[') && cell.ends_with(']'))) {
    return std::nullopt;
  }
  std::vector<std::string> names;
  std::set<std::string> seen;  // pg_blocking_pids() repeats a process that has parallel workers
  for (std::string name : split(cell.substr(1, cell.size() - 2), ",;")) {
    const bool quoted = name.size() > 2 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
    if (quoted) name = name.substr(1, name.size() - 2);
    if (seen.insert(name).second) names.push_back(name);
  }
  return names;
}

}  // namespace dmebench::deadlock
