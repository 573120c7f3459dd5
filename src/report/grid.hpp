// A table as people read it, before it is set as text, Markdown, LaTeX or HTML.
#pragma once

#include <string>
#include <vector>

namespace dmebench::report {

struct Heading {
  std::string label;
  std::string unit;
  bool numeric = true;
  /// Plain text leaves it out if the table would be too wide, the rightmost first.
  bool optional = false;
};

struct Cell {
  std::string text;
  /// A lesser part, such as "±3%".
  std::string spread;
  bool strong = false;
};

/// Rows that belong together. Plain text puts the caption above them; other formats put the keys in columns.
struct Block {
  std::vector<std::string> keys;
  std::string caption;
  std::vector<std::vector<Cell>> rows;
};

struct Grid {
  std::string title;
  std::vector<std::string> key_labels;
  std::vector<Heading> headings;
  std::vector<Block> blocks;
  std::vector<std::string> notes;
};

/// At most 100 columns wide, unless the names alone are wider.
std::string grid_text(Grid grid);
std::string grid_markdown(const Grid& grid);
/// It needs no package.
std::string grid_latex(const Grid& grid);
std::string grid_html(const Grid& grid);

/// Each line as a paragraph of at most 100 columns, with no control characters. All lines but the first are indented.
std::string wrapped(std::string_view text);

/// Three significant digits, or every digit of the whole part.
std::string rounded(double number);
/// The same with k, M or G from ten thousand.
std::string abbreviated(double number);
/// Nine significant digits, and never an exponent.
std::string plain_number(double number);

}  // namespace dmebench::report
