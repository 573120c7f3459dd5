// What the readers of graphs and of schedules share.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dmebench/codec.hpp"
#include "input/table.hpp"

namespace dmebench::deadlock {

/// A column that the header has.
struct Cells {
  const input::Table& table;
  std::string name;
  std::size_t index = *table.column(name);

  std::string_view operator()(const input::TableRow& row) const {
    if (row.cell(index).empty()) throw InputError("{}: the {} is missing", table.where(row), name);
    return row.cell(index);
  }
};

/// Numbers names in the order in which they first appear.
class Numbering {
 public:
  explicit Numbering(std::vector<std::string>& names) : names_(&names) {}

  std::uint32_t operator()(const Cells& cells, const input::TableRow& row) {
    return (*this)(cells(row), cells.table, row);
  }
  std::uint32_t operator()(std::string_view name, const input::Table& table, const input::TableRow& row) {
    return (*this)(name, [&] { return table.where(row); });
  }
  /// `where()` starts an error.
  std::uint32_t operator()(std::string_view name, std::invocable auto where) {
    const auto [at, added] = numbers_.try_emplace(lower_case(name), static_cast<std::uint32_t>(names_->size()));
    if (added) names_->emplace_back(name);
    if (const std::string& earlier = (*names_)[at->second]; earlier != name) {
      throw InputError("{}: '{}' and '{}' may be one name or two; spell them alike, or further apart", where(), earlier,
                       name);
    }
    return at->second;
  }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const auto at = numbers_.find(lower_case(name));
    return at == numbers_.end() ? std::nullopt : std::optional(at->second);
  }

 private:
  std::vector<std::string>* names_;
  boost::unordered_flat_map<std::string, std::uint32_t> numbers_;
};

inline void require_sound_rows(const input::Table& table) {
  if (table.rows().empty()) throw InputError("{}: there are no rows below the header", table.where(table.header()));
  for (const input::TableRow& row : table.rows()) {
    if (row.cells.size() <= table.header().cells.size()) continue;
    throw InputError(
        "{}: '{}' is in no column of the header; give a row one name for each, in quotes if it holds a separator",
        table.where(row), row.cells.back());
  }
}

std::string setting_of(const std::string& file, const auto& meaning) {
  Writer bytes;
  encode(bytes, meaning);
  return input::file_setting(file, {reinterpret_cast<const char*>(bytes.bytes().data()), bytes.bytes().size()});
}

}  // namespace dmebench::deadlock
