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

/// The file's text, without a byte-order mark and with every line ending as '\n'. "-" is standard input. An InputError
/// if it cannot be read, is past the size limit or is not UTF-8.
std::string read_text_file(const std::filesystem::path& path);
/// What messages call the file.
std::string file_name(const std::filesystem::path& path);

/// "name.csv#1a2b3c4d": how a file stands in a result's settings. `meaning` is what was understood from it,
/// so that the same table saved another way gives the same digest.
std::string file_setting(const std::filesystem::path& path, std::string_view meaning);

struct TableRow {
  std::size_t line = 0;
  /// Unquoted and trimmed.
  std::vector<std::string> cells;
  /// A tool printed it as a header. In other text, any row may be one.
  bool is_header = false;

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
  }
};

/// A heading as it is compared: "Waiter site" and "waiter_site" are both "waitersite".
std::string column_key(std::string_view heading);

/// A cell that names a site. `where` starts the error.
SiteId parse_site_cell(std::string_view cell, std::string_view where, SiteId sites);

/// Cells separated by commas, semicolons, tabs, bars or, failing those, spaces; or a table as Markdown, psql or mysql
/// sets it out. Empty rows, footers and lines that start with '#' are left out.
class Table {
 public:
  explicit Table(const std::filesystem::path& path, std::size_t most_rows = limits::kTableRows);
  /// `name` stands for the file in messages.
  Table(std::string name, std::string_view text, std::size_t most_rows = limits::kTableRows);
  Table(std::string name, std::vector<TableRow> rows) : name_(std::move(name)), rows_(std::move(rows)) {}

  /// Finds the first row that has every `required` name, and drops it, any title above it and any other table. Case,
  /// and spaces or dashes for underscores, make no difference. An InputError names a column that is missing or doubled.
  void use_header(const std::vector<std::string>& required);
  /// The same, but says false and changes nothing if no row has them all.
  bool try_header(const std::vector<std::string>& required);
  /// After use_header().
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;

  [[nodiscard]] const std::vector<TableRow>& rows() const { return rows_; }
  [[nodiscard]] const TableRow& header() const { return header_; }
  /// The lines that start with '#' above the first row.
  [[nodiscard]] const std::vector<TableRow>& comments() const { return comments_; }
  /// It has no table, and a footer such as "Empty set" says that the query found nothing.
  [[nodiscard]] bool is_empty_result() const { return is_empty_result_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// "file:line", to start an error with.
  [[nodiscard]] std::string where(const TableRow& row) const;

 private:
  void read_separated(std::string_view text);

  std::string name_;
  char separator_ = '|';
  bool is_empty_result_ = false;
  std::vector<TableRow> comments_;
  TableRow header_;
  std::multimap<std::string, std::size_t> columns_by_key_;
  std::vector<TableRow> rows_;
};

}  // namespace dmebench::input
