#include "families/deadlock/ages.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <limits>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::deadlock {
namespace {

constexpr long double kUnknown = -std::numeric_limits<long double>::infinity();
constexpr int kSecondsInADay = 86'400;

/// "1:02:03.5" or "1:02", as hours, minutes and seconds.
std::optional<double> clock_seconds(std::string_view text) {
  const std::vector<std::string> parts = split(text, ":");
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  double total = 0;
  for (double unit = 3600; const std::string& part : parts) {
    const std::optional<double> count = to_number(part);
    if (!count) return std::nullopt;
    total += std::abs(*count) * std::exchange(unit, unit / 60);
  }
  return text.starts_with('-') ? -total : total;
}

/// "00:01:08", "2 days" or "1 day 02:00:00".
std::optional<double> interval_seconds(std::string_view text) {
  const std::vector<std::string> words = split(text, " ,");
  if (words.size() == 1) return clock_seconds(text);
  if (words.size() < 2 || words.size() > 3 || !words[1].starts_with("day")) return std::nullopt;
  const std::optional<double> days = to_number(words[0]);
  const std::optional<double> rest = words.size() == 3 ? clock_seconds(words[2]) : 0;
  return days && rest ? std::optional((*days * kSecondsInADay) + *rest) : std::nullopt;
}

/// "", "Z", "UTC", "+02", "-0330" or "+05:30".
std::optional<double> zone_seconds(std::string zone) {
  if (zone.empty() || zone == "Z" || zone == "UTC" || zone == "GMT") return 0;
  std::erase(zone, ':');
  if (zone.size() == 3) zone += "00";
  if (zone.size() != 5 || (zone[0] != '+' && zone[0] != '-')) return std::nullopt;
  return clock_seconds(fmt::format("{}{}:{}", zone[0] == '-' ? "-" : "", zone.substr(1, 2), zone.substr(3)));
}

/// "2026-05-04 10:00:01.25+02", with a space or a T, since 1970.
std::optional<long double> timestamp_seconds(const std::string& text) {
  std::tm date{};
  const char* end = strptime(text.c_str(), "%Y-%m-%d", &date);
  if (end == nullptr || end - text.c_str() < std::ssize("2026-5-4") - 1) return std::nullopt;
  const auto midnight = static_cast<long double>(timegm(&date));
  if (*end == '\0') return midnight;
  const std::string_view rest(end + 1);
  const std::size_t zone_at = std::min(rest.find_first_not_of("0123456789:."), rest.size());
  const std::optional<double> clock = clock_seconds(rest.substr(0, zone_at));
  const std::optional<double> zone = zone_seconds(std::string(trim(rest.substr(zone_at))));
  return clock && zone ? std::optional(midnight + *clock - *zone) : std::nullopt;
}

std::optional<long double> exact_number(std::string_view text) {
  std::uint64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error == std::errc{} && end == text.data() + text.size()) return whole;
  return to_number(text);
}

bool has_word(std::string_view heading, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(split(lower_case(heading), " _-()"),
                             [&](const std::string& word) { return std::ranges::count(words, word) > 0; });
}

}  // namespace

void Ages::read(ProcessId process, const input::TableRow& row, std::size_t column) {
  const std::string cell(row.cell(column));
  if (cell.empty() || lower_case(cell) == "null") return;
  const std::string_view heading = table_->header().cell(column);
  Kind kind = Kind::timestamp;
  std::optional<long double> value = exact_number(cell);
  if (value && (kind_ == Kind::serial || kind_ == Kind::elapsed)) {
    kind = *kind_;
  } else if (value) {
    const bool is_serial = has_word(heading, {"id", "xid", "txid", "dxid", "trx", "start", "started", "begin", "began",
                                              "born", "created", "since", "ts", "timestamp"});
    const bool is_elapsed = has_word(heading, {"age", "duration", "elapsed", "seconds", "secs"});
    if (!is_serial && !is_elapsed) {
      throw InputError("{}: a larger '{}' could be older, or have started later; end the heading in _age or in _start",
                       table_->where(row), heading);
    }
    kind = is_elapsed && !has_word(heading, {"start", "started"}) ? Kind::elapsed : Kind::serial;
  } else if (value = timestamp_seconds(cell); !value) {
    value = interval_seconds(cell);
    // With no date, a start is a time of day.
    kind = has_word(heading, {"start", "started", "begin", "began"}) ? Kind::timestamp : Kind::interval;
  }
  if (!value) {
    throw InputError("{}: the {} '{}' is not a time such as 2026-05-04 10:00:01 or 00:01:08, or a number",
                     table_->where(row), heading, cell);
  }
  if (std::exchange(kind_, kind).value_or(kind) != kind) {
    throw InputError("{}: the {} '{}' cannot be compared with the ages above it", table_->where(row), heading, cell);
  }
  if (process >= births_.size()) births_.resize(process + 1, kUnknown);
  const long double birth = kind == Kind::interval || kind == Kind::elapsed ? -*value : *value;
  births_[process] = births_[process] == kUnknown ? birth : std::min(births_[process], birth);
}

std::vector<ProcessId> Ages::oldest_first(ProcessId processes) const {
  std::vector<ProcessId> order(processes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](ProcessId each) { return each < births_.size() ? births_[each] : kUnknown; });
  return order;
}

std::string Ages::rule() const {
  constexpr std::array kRules{"later is younger", "shorter is younger", "larger is younger", "smaller is younger"};
  return kind_ ? kRules.at(static_cast<std::size_t>(*kind_)) : "";
}

}  // namespace dmebench::deadlock
