#include "tests/support/file_forms.hpp"

#include <algorithm>

namespace dmebench::test {
namespace {

struct Style {
  std::string separator = ",";
  std::string line_end = "\n";
  std::string around;
  char decimal_mark = '.';
};

std::string written(const Cells& table, const Style& style = {}) {
  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (const std::string& original : row) {
      std::string cell = original;
      std::ranges::replace(cell, '.', style.decimal_mark);
      text.append(&original == row.data() ? "" : style.separator)
          .append(style.around)
          .append(cell)
          .append(style.around);
    }
    text += style.line_end;
  }
  return text;
}

}  // namespace

std::map<std::string, std::string> file_forms(const Cells& table) {
  Cells upper = table;
  for (std::string& heading : upper.front()) {
    for (char& letter : heading) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  Cells noted = table;
  for (std::vector<std::string>& row : noted) row.emplace_back(&row == noted.data() ? "notes" : "checked in May");
  const std::string clean = written(table);
  return {
      {"clean", clean},
      {"no last newline", clean.substr(0, clean.size() - 1)},
      {"CRLF", written(table, {.line_end = "\r\n"})},
      {"CR", written(table, {.line_end = "\r"})},
      {"BOM", "\ufeff" + written(table, {.around = "\""})},
      {"semicolons and decimal commas", written(table, {.separator = ";", .decimal_mark = ','})},
      {"quoted decimal commas", written(table, {.around = "\"", .decimal_mark = ','})},
      {"tabs", written(table, {.separator = "\t"})},
      {"quotes", written(table, {.separator = ", ", .around = "\""})},
      {"stray spaces", written(table, {.around = "  "})},
      {"tabs after commas", written(table, {.separator = ",\t"})},
      {"upper-case header", written(upper)},
      {"empty rows", "\n" + written(table, {.line_end = "\n\n,,\n"})},
      {"trailing separators", written(table, {.line_end = ",,\n"})},
      {"title", "Our cluster, 2026\n\n" + clean},
      {"title over semicolons", "Our cluster, 2026\n" + written(table, {.separator = ";"})},
      {"extra column", written(noted)},
  };
}

}  // namespace dmebench::test
