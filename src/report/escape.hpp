// Names come from users' files. These keep them text in each language that they are written into.
#pragma once

#include <string>
#include <string_view>

namespace dmebench::report {

/// For the text and quoted attributes of HTML and SVG.
std::string escape_html(std::string_view text);
std::string escape_latex(std::string_view text);
std::string escape_markdown(std::string_view text);
/// One line without control characters, which a terminal would obey.
std::string printable(std::string_view text);
/// A CSV cell that a spreadsheet does not take for a formula.
std::string csv_text(std::string_view text);
/// A string literal, quotes included, in which gnuplot substitutes nothing.
std::string gnuplot_string(std::string_view text);

}  // namespace dmebench::report
