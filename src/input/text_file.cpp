
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "input/table.hpp"

namespace dmebench::input {
namespace {

std::string read_bytes(const std::filesystem::path& path) {
  const auto refuse_past_limit = [&](std::uintmax_t size) {
    if (size <= limits::kInputFileBytes) return;
    throw InputError("{}: the file is larger than the limit of {} MiB", path.string(), limits::kInputFileBytes >> 20);
  };
  if (std::error_code unknown; is_regular_file(path, unknown)) refuse_past_limit(file_size(path));
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (std::array<char, 1 << 16> block{}; file.read(block.data(), block.size()).gcount() > 0;) {
    refuse_past_limit(bytes.size() + file.gcount());
    bytes.append(block.data(), file.gcount());
    if (std::memchr(block.data(), 0, file.gcount()) != nullptr) {
      throw InputError("{}: the file is not UTF-8 text; save it as UTF-8", path.string());
    }
  }
  if (!file.eof()) throw InputError("{}: cannot read the file: {}", path.string(), std::strerror(errno));
  return bytes;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  std::string decoded;
  try {
    decoded = boost::locale::conv::utf_to_utf<char>(read_bytes(path), boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw InputError("{}: the file is not UTF-8 text; save it as UTF-8", path.string());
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
  return path.filename().string() + '#' + digest_of(meaning);
}

}  // namespace dmebench::input
