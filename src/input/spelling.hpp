#pragma once

#include <string>

namespace dmebench::input {

/// "São Paulo" as "Sao Paulo". Letters that have no form in ASCII stay as they are.
std::string transliterated(const std::string& text);

}  // namespace dmebench::input
