// Values as people type them. Each parser's `what` names the option or the place in a file, for the error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dmebench/types.hpp"

namespace dmebench::inline base {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// The trimmed parts between separators, leaving out the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators = ",");

/// The whole text as a finite number, if it is one.
std::optional<double> to_number(std::string_view text);
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least, std::uint64_t most);
/// "2,4,7-9", each from `least` to `most`, in the order given and without repeats.
std::vector<SiteId> parse_site_list(std::string_view text, std::string_view what, SiteId least, SiteId most);
/// The shortest text that parse_site_list() reads back.
std::string format_site_list(const std::vector<SiteId>& sites);
/// "5%" as 0.05.
double parse_percentage(std::string_view text, std::string_view what);
Duration parse_duration(std::string_view text, std::string_view what);
/// "250us", in a form that parse_duration() reads back exactly.
std::string format_duration(Duration duration);

/// The index of `word` in `choices`, ignoring case. Otherwise an InputError with the nearest choice or all of them.
std::size_t parse_choice(std::string_view word, std::string_view what, const std::vector<std::string>& choices);
/// The choice that `word` is probably a misspelling of.
std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& choices);

/// Eight hexadecimal digits that tell one text from another.
std::string digest_of(std::string_view text);

inline double microseconds(Duration duration) { return static_cast<double>(duration.count()) / 1e3; }
inline double seconds(Duration duration) { return static_cast<double>(duration.count()) / 1e9; }

}  // namespace dmebench::inline base
