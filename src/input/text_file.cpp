#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <fstream>
#include <iostream>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "input/standard_input.hpp"
#include "input/table.hpp"

namespace dmebench::input {
namespace {

bool is_standard_input(const std::filesystem::path& path) { return path == "-" || path == "/dev/stdin"; }

void refuse_past_limit(const std::string& name, std::uintmax_t size) {
  if (size <= limits::kInputFileBytes) return;
  throw InputError("{}: the file is larger than the limit of {} MiB", name, limits::kInputFileBytes >> 20);
}

std::string read_stream(std::istream& file, const std::string& name) {
  std::string bytes;
  for (std::array<char, 1 << 16> block{}; file.read(block.data(), block.size()).gcount() > 0;) {
    refuse_past_limit(name, bytes.size() + file.gcount());
    bytes.append(block.data(), file.gcount());
    if (std::memchr(block.data(), 0, file.gcount()) != nullptr) {
      throw InputError("{}: the file is not UTF-8 text; save it as UTF-8", name);
    }
  }
  if (!file.eof()) throw InputError("{}: cannot read the file: {}", name, std::strerror(errno));
  return bytes;
}

std::string read_bytes(const std::filesystem::path& path) {
  if (is_standard_input(path)) {
    StandardInput& shared = standard_input();
    if (!shared.bytes) shared.bytes = shared.read();
    return *shared.bytes;
  }
  if (std::error_code unknown; is_regular_file(path, unknown)) refuse_past_limit(path, file_size(path));
  std::ifstream file(path, std::ios::binary);
  return read_stream(file, path);
}

}  // namespace

std::string read_own_standard_input() { return read_stream(std::cin, file_name("-")); }

StandardInput& standard_input() {
  static StandardInput shared;
  return shared;
}

std::string file_name(const std::filesystem::path& path) {
  return is_standard_input(path) ? "standard input" : path.string();
}

std::string read_text_file(const std::filesystem::path& path) {
  std::string decoded;
  try {
    decoded = boost::locale::conv::utf_to_utf<char>(read_bytes(path), boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw InputError("{}: the file is not UTF-8 text; save it as UTF-8", file_name(path));
  }
  constexpr std::string_view kByteOrderMark = "\ufeff";
  std::string text;
  text.reserve(decoded.size());
  for (std::size_t at = decoded.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; at < decoded.size(); ++at) {
    if (decoded[at] != '\r') text += decoded[at];
    else if (decoded[at + 1] != '\n') text += '\n';
  }
  return text;
}

std::string file_setting(const std::filesystem::path& path, std::string_view meaning) {
  return std::filesystem::path(file_name(path)).filename().string() + '#' + digest_of(meaning);
}

}  // namespace dmebench::input
