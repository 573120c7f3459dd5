// Schedules as textbooks write them: "S: r1(x); w2[y], c1".
#include <algorithm>
#include <cctype>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "families/deadlock/schedule_rows.hpp"

namespace dmebench::deadlock {
namespace {

using Action = ScheduleRow::Action;

constexpr std::string_view kSeparators = " \t,;\"";

struct Operation {
  std::string verb;
  std::string transaction;
  std::optional<std::string_view> item;
};

void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// A subscript, as pasted from a book, is the same number.
std::string take_number(std::string_view& text) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::string_view kSubscripts = "₀₁₂₃₄₅₆₇₈₉";
  constexpr std::size_t kWidth = kSubscripts.size() / kDigits.size();
  std::string number;
  while (!text.empty()) {
    const std::size_t subscript =
        text.size() < kWidth ? std::string_view::npos : kSubscripts.find(text.substr(0, kWidth));
    const bool plain = kDigits.find(text.front()) != std::string_view::npos;
    if (!plain && subscript == std::string_view::npos) break;
    number += plain ? text.front() : kDigits[subscript / kWidth];
    text.remove_prefix(plain ? 1 : kWidth);
  }
  return number;
}

/// Takes "r1(x)", "W_2[y]" or "c1" off the front, or leaves the text as it is.
std::optional<Operation> take_operation(std::string_view& text) {
  std::string_view rest = text;
  const auto letters = std::ranges::find_if(rest, [](unsigned char each) { return std::isalpha(each) == 0; });
  Operation operation{.verb = lower_case({rest.begin(), letters})};
  rest.remove_prefix(operation.verb.size());
  skip(rest, "_");
  operation.transaction = take_number(rest);
  if (operation.verb.empty() || operation.transaction.empty()) return std::nullopt;
  skip(rest, " ");
  if (rest.starts_with('(') || rest.starts_with('[')) {
    const std::size_t close = rest.find(rest.front() == '(' ? ')' : ']');
    if (close == std::string_view::npos) return std::nullopt;
    operation.item = trim(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
  }
  text = rest;
  return operation;
}

/// Calls `visit(number, line)` until it says false, for each line that is not empty, a comment or a Markdown fence.
void for_each_line(std::string_view text, auto visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = trim(line.substr(0, line.find('#')));
    skip(line, kSeparators);
    if (!line.empty() && !line.starts_with("```") && !visit(number, line)) return;
  }
}

/// Takes "S:" or "H1 =" off the front, and says whether there was one.
bool take_label(std::string_view& line) {
  const std::size_t end = line.find_first_of(":=([");
  if (end == std::string_view::npos || line[end] == '(' || line[end] == '[') return false;
  line.remove_prefix(end + 1);
  skip(line, kSeparators);
  return true;
}

/// Nothing for the start of a transaction, which needs no row.
std::optional<Action> action_of(const Operation& operation, std::string_view written, const std::string& where) {
  using enum Action;
  static const std::map<std::string, std::optional<Action>> kVerbs{
      {"r", share},       {"read", share}, {"s", share},     {"sl", share},        {"rl", share},      {"w", lock},
      {"write", lock},    {"x", lock},     {"xl", lock},     {"wl", lock},         {"l", lock},        {"c", commit},
      {"commit", commit}, {"e", commit},   {"a", roll_back}, {"abort", roll_back}, {"b", std::nullopt}};
  if (operation.verb == "u" || operation.verb == "ru" || operation.verb == "wu") {
    throw InputError("{}: '{}': {}", where, written, kNoUnlock);
  }
  const auto found = kVerbs.find(operation.verb);
  const bool takes_item = found != kVerbs.end() && found->second && *found->second < commit;
  if (found == kVerbs.end() || takes_item != operation.item.has_value() || operation.item == "") {
    throw InputError("{}: '{}' is not an operation such as r1(x), w1(x), c1 or a1; a remark starts with '#'", where,
                     written);
  }
  if (takes_item && operation.item->find_first_of(",;=([") != std::string_view::npos) {
    throw InputError("{}: '{}' may name several items, or a value; give an operation one item", where, written);
  }
  return found->second;
}

}  // namespace

bool is_textbook_schedule(std::string_view text) {
  bool found = false;
  for_each_line(text, [&](std::size_t /*number*/, std::string_view line) {
    const bool may_be_header = lower_case(line).find("process") != std::string::npos;
    take_label(line);
    while (const std::optional<Operation> operation = take_operation(line)) {
      found = operation->item.has_value();
      if (found) break;
      skip(line, kSeparators);
    }
    return !found && !may_be_header;
  });
  return found;
}

void read_textbook_schedule(const std::string& name, std::string_view text, const TakeRow& take) {
  bool started = false;
  for_each_line(text, [&](std::size_t number, std::string_view line) {
    const std::string where = fmt::format("{}:{}", name, number);
    if (take_label(line) && started) {
      throw InputError("{}: a label starts another schedule, or lists one transaction; give one order of operations",
                       where);
    }
    for (started = started || !line.empty(); !line.empty() && line != "."; skip(line, kSeparators)) {
      const std::string_view before = line;
      const Operation operation = take_operation(line).value_or(Operation{});
      const std::size_t length = before == line ? line.find_first_of(kSeparators) : before.size() - line.size();
      if (const std::optional<Action> action = action_of(operation, trim(before.substr(0, length)), where)) {
        take({number, operation.transaction, *action, operation.item.value_or("")});
      }
    }
    return true;
  });
}

}  // namespace dmebench::deadlock
