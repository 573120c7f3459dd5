#include "input/spelling.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <clocale>

namespace dmebench::input {
namespace {

/// iconv takes its table from the locale, and writes ? for a letter that is not in it.
std::string in_ascii(wchar_t letter) {
  static auto* const kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  static auto* const kToAscii = iconv_open("ASCII//TRANSLIT", "UTF-8");
  std::string original = boost::locale::conv::utf_to_utf<char>(&letter, &letter + 1);
  std::array<char, 16> ascii{};
  char* from = original.data();
  char* to = ascii.data();
  std::size_t unread = original.size();
  std::size_t room = ascii.size() - 1;
  auto* const usual = uselocale(kUnicode);
  iconv(kToAscii, &from, &unread, &to, &room);
  uselocale(usual);
  return unread > 0 || ascii[0] == '?' ? original : ascii.data();
}

}  // namespace

std::string transliterated(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  std::string plain;
  for (const wchar_t letter : boost::locale::conv::utf_to_utf<wchar_t>(text)) plain += in_ascii(letter);
  return plain;
}

}  // namespace dmebench::input
