#include "report/escape.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace dmebench::report {
namespace {

using Replacement = std::pair<std::string_view, std::string_view>;

/// Control characters that have no replacement become spaces.
std::string replace(std::string_view text, std::initializer_list<Replacement> replacements) {
  std::string escaped;
  while (!text.empty()) {
    const auto* match = std::ranges::find_if(replacements, [&](const Replacement& each) {
      return text.front() == each.first.front() && text.starts_with(each.first);
    });
    if (match != replacements.end()) {
      escaped += match->second;
      text.remove_prefix(match->first.size());
    } else {
      escaped += static_cast<unsigned char>(text.front()) < ' ' || text.front() == '\x7f' ? ' ' : text.front();
      text.remove_prefix(1);
    }
  }
  return escaped;
}

}  // namespace

std::string escape_html(std::string_view text) {
  return replace(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}, {"\n", "\n"}});
}

std::string escape_latex(std::string_view text) {
  // Symbols are set in math mode, whose fonts every installation has. Brackets and stars would bind to a `\\`.
  return replace(text, {{"\\", "$\\backslash$"},
                        {"{", "$\\{$"},
                        {"}", "$\\}$"},
                        {"$", "{\\char36}"},
                        {"&", "\\&"},
                        {"#", "\\#"},
                        {"%", "\\%"},
                        {"_", "\\_"},
                        {"^", "\\^{}"},
                        {"~", "\\~{}"},
                        {"<", "$<$"},
                        {">", "$>$"},
                        {"|", "$|$"},
                        {"[", "{[}"},
                        {"]", "{]}"},
                        {"*", "{*}"},
                        {"--", "-{}-"},
                        {"µ", "$\\mu$"},
                        {"±", "$\\pm$"},
                        {"†", "$\\dagger$"},
                        {"‡", "$\\ddagger$"},
                        {"…", "\\ldots{}"}});
}

std::string escape_markdown(std::string_view text) {
  return replace(text, {{"\\", "\\\\"},
                        {"|", "\\|"},
                        {"*", "\\*"},
                        {"_", "\\_"},
                        {"`", "\\`"},
                        {"[", "\\["},
                        {"]", "\\]"},
                        {"~", "\\~"},
                        {"$", "\\$"},
                        {"<", "&lt;"},
                        {">", "&gt;"},
                        {"&", "&amp;"}});
}

std::string printable(std::string_view text) { return replace(text, {{"\n", "; "}}); }

std::string csv_text(std::string_view text) {
  std::string cell = replace(printable(text), {{"\"", "\"\""}});
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos) {
    cell.insert(cell.begin(), '\'');
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

std::string gnuplot_string(std::string_view text) { return '\'' + replace(text, {{"'", "''"}}) + '\''; }

}  // namespace dmebench::report
