#pragma once

#include <map>
#include <string>
#include <vector>

namespace dmebench::test {

/// A header, and then rows.
using Cells = std::vector<std::vector<std::string>>;

/// The same table as spreadsheets, Windows and people save it, by the name of the form.
std::map<std::string, std::string> file_forms(const Cells& table);

}  // namespace dmebench::test
