// The one reader behind every input file.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"

namespace dmebench::input {

/// The file's text, without a byte-order mark and with every line ending as '\n'. An InputError if it cannot
/// be read, is past the size limit or is not UTF-8.
std::string read_text_file(const std::filesystem::path& path);

/// "name.csv#1a2b3c4d": how a file stands in a result's settings. `meaning` is what was understood from it,
/// so that the same table saved another way gives the same digest.
std::string file_setting(const std::filesystem::path& path, std::string_view meaning);

struct TableRow {
  std::size_t line = 0;
  /// Unquoted and trimmed.
  std::vector<std::string> cells;

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

/// A cell that names a site. `where` starts the error.
SiteId parse_site_cell(std::string_view cell, std::string_view where, SiteId sites);

/// Cells separated by commas, semicolons, tabs or, failing those, spaces. Empty rows and lines that start with '#' are
/// left out.
class Table {
 public:
  explicit Table(const std::filesystem::path& path, std::size_t most_rows = limits::kTableRows);
  /// `name` stands for the file in messages.
  Table(std::string name, std::string_view text, std::size_t most_rows = limits::kTableRows);

  /// Finds the first row that has every `required` name, and drops it and any title above it. Case, and spaces or
  /// dashes for underscores, make no difference. An InputError names a column that is missing or doubled.
  void use_header(const std::vector<std::string>& required);
  /// The same, but says false and changes nothing if no row has them all.
  bool try_header(const std::vector<std::string>& required);
  /// After use_header().
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

  [[nodiscard]] const std::vector<TableRow>& rows() const { return rows_; }
  [[nodiscard]] const TableRow& header() const { return header_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// "file:line", to start an error with.
  [[nodiscard]] std::string where(const TableRow& row) const;

 private:
  std::string name_;
  char separator_;
  TableRow header_;
  std::multimap<std::string, std::size_t> columns_by_key_;
  std::vector<TableRow> rows_;
};

}  // namespace dmebench::input
