#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cwctype>
#include <numeric>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "dmebench/site_set.hpp"

namespace dmebench::inline base {
namespace {

struct Unit {
  std::string_view suffix;
  std::int64_t nanoseconds;
};
// The micro sign and the Greek mu look alike, and keyboards give either.
constexpr std::array<Unit, 6> kUnits{
    {{"s", 1'000'000'000}, {"ms", 1'000'000}, {"us", 1000}, {"\u00b5s", 1000}, {"\u03bcs", 1000}, {"ns", 1}}};

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replace = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = std::exchange(row[column], std::min({replace, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  // Most cells of a large table have nothing to trim.
  const auto is_visible = [](unsigned char byte) { return byte > ' ' && byte < 0x80; };
  if (!text.empty() && is_visible(text.front()) && is_visible(text.back())) return text;
  constexpr std::array<std::string_view, 5> kSpaces{" ", "\t", "\r", "\n", "\u00a0"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (std::ranges::all_of(lower, [](unsigned char letter) { return letter < 0x80; })) return lower;
  static auto* const kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (kUnicode == nullptr) return lower;
  std::wstring wide = boost::locale::conv::utf_to_utf<wchar_t>(lower);
  for (wchar_t& letter : wide) letter = static_cast<wchar_t>(towlower_l(letter, kUnicode));
  return boost::locale::conv::utf_to_utf<char>(wide);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view part = trim(text.substr(start, end - start));
    if (!part.empty()) parts.emplace_back(part);
    start = end + 1;
  }
  return parts;
}

std::optional<double> to_number(std::string_view text) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least, std::uint64_t most) {
  text = trim(text);
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size() || count < least || count > most) {
    throw InputError("{}: '{}' is not a whole number from {} to {}", what, text, least, most);
  }
  return count;
}

std::vector<SiteId> parse_site_list(std::string_view text, std::string_view what, SiteId least, SiteId most) {
  std::vector<SiteId> sites;
  SiteSet seen;
  for (const std::string& part : split(text)) {
    if (!sites.empty() && part.size() == 3 && part.starts_with('0') && to_number(part)) {
      throw InputError("{}: commas separate the numbers of a list, so write '{}' with none in a number", what, text);
    }
    const std::size_t dash = part.find('-', 1);
    const auto first = parse_count(part.substr(0, dash), what, least, most);
    const auto last = dash == std::string::npos ? first : parse_count(part.substr(dash + 1), what, first, most);
    for (auto site = static_cast<SiteId>(first); site <= static_cast<SiteId>(last); ++site) {
      if (seen.insert(site)) sites.push_back(site);
    }
  }
  if (sites.empty()) throw InputError("{}: the list is empty", what);
  return sites;
}

std::string format_site_list(const std::vector<SiteId>& sites) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < sites.size(); first = ++last) {
    while (last + 1 < sites.size() && sites[last + 1] == sites[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(sites[first]) : fmt::format("{}-{}", sites[first], sites[last]));
  }
  return fmt::format("{}", fmt::join(runs, ","));
}

double parse_percentage(std::string_view text, std::string_view what) {
  text = trim(text);
  const auto percent = text.ends_with('%') ? to_number(text.substr(0, text.size() - 1)) : std::nullopt;
  if (!percent || *percent < 0) throw InputError("{}: '{}' is not a percentage, such as 5%", what, text);
  return *percent / 100;
}

Duration parse_duration(std::string_view text, std::string_view what) {
  text = trim(text);
  if (to_number(text)) throw InputError("{}: '{}' has no unit: write {}us, {}ms or {}s", what, text, text, text, text);
  for (const Unit& unit : kUnits) {
    if (!text.ends_with(unit.suffix)) continue;
    const std::optional<double> number = to_number(text.substr(0, text.size() - unit.suffix.size()));
    if (!number) continue;
    const double nanoseconds = *number * static_cast<double>(unit.nanoseconds);
    if (nanoseconds < 0 || nanoseconds > static_cast<double>(limits::kDuration.count())) {
      throw InputError("{}: '{}' is not from 0s to {}", what, text, format_duration(limits::kDuration));
    }
    return Duration(std::llround(nanoseconds));
  }
  throw InputError("{}: '{}' is not a duration: write a number and one of ns, us, ms and s", what, text);
}

std::string format_duration(Duration duration) {
  if (duration == Duration::zero()) return "0us";
  const auto* unit = std::ranges::find_if(kUnits, [&](Unit each) { return duration.count() % each.nanoseconds == 0; });
  return fmt::format("{}{}", duration.count() / unit->nanoseconds, unit->suffix);
}

std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& choices) {
  const std::string typed = lower_case(word);
  std::optional<std::string> nearest;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& choice : choices) {
    const bool abbreviated = typed.size() > 2 && choice.starts_with(typed);
    const std::size_t distance = abbreviated ? 2 : edit_distance(typed, lower_case(choice));
    if (distance >= least) continue;
    least = distance;
    nearest = choice;
  }
  return nearest;
}

std::string digest_of(std::string_view text) {
  boost::crc_32_type digest;
  digest.process_bytes(text.data(), text.size());
  return fmt::format("{:08x}", digest.checksum());
}

std::size_t parse_choice(std::string_view word, std::string_view what, const std::vector<std::string>& choices) {
  const auto match = std::ranges::find(choices, lower_case(trim(word)), lower_case);
  if (match != choices.end()) return match - choices.begin();
  if (const auto nearest = nearest_word(word, choices)) {
    throw InputError("{}: unknown name '{}'; did you mean '{}'?", what, word, *nearest);
  }
  throw InputError("{}: unknown name '{}'; choose from {}", what, word, fmt::join(choices, ", "));
}

}  // namespace dmebench::inline base
