#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "report/escape.hpp"
#include "report/grid.hpp"

namespace dmebench::report {
namespace {

/// What fits on a page, since a tabular cannot break across two.
constexpr std::size_t kLatexRows = 44;

/// The block's keys, then the cells, each as `set` writes it.
template <class Set>
std::vector<std::string> set_row(const Block& block, const std::vector<Cell>& cells, Set set) {
  std::vector<std::string> texts;
  texts.reserve(block.keys.size() + cells.size());
  for (const std::string& key : block.keys) texts.push_back(set(Cell{key}));
  for (const Cell& cell : cells) texts.push_back(set(Cell{std::string(trim(cell.text)), cell.spread, cell.strong}));
  return texts;
}

std::vector<Heading> all_headings(const Grid& grid) {
  std::vector<Heading> headings;
  headings.reserve(grid.key_labels.size() + grid.headings.size());
  for (const std::string& label : grid.key_labels) headings.push_back({.label = label, .numeric = false});
  headings.insert(headings.end(), grid.headings.begin(), grid.headings.end());
  return headings;
}

std::string markdown_cell(const Cell& cell) {
  const std::string text = escape_markdown(cell.text);
  return (cell.strong ? "**" + text + "**" : text) + (cell.spread.empty() ? "" : ' ' + cell.spread);
}

std::string latex_cell(const Cell& cell) {
  const std::string text = escape_latex(cell.text);
  return (cell.strong ? "\\textbf{" + text + '}' : text) +
         (cell.spread.empty() ? "" : "\\,{\\tiny " + escape_latex(cell.spread) + '}');
}

std::string html_cell(const Cell& cell) {
  const std::string text = escape_html(cell.text);
  return (cell.strong ? "<b>" + text + "</b>" : text) +
         (cell.spread.empty() ? "" : " <small>" + escape_html(cell.spread) + "</small>");
}

std::string latex_head(const Grid& grid) {
  std::string columns;
  std::vector<std::string> labels;
  std::vector<std::string> units;
  for (const Heading& heading : all_headings(grid)) {
    columns += heading.numeric ? 'r' : 'l';
    labels.push_back(escape_latex(heading.label));
    units.push_back(escape_latex(heading.unit));
  }
  return fmt::format("\\sbox0{{\\begin{{tabular}}{{{}}}\n\\hline\n{} \\\\\n{} \\\\\n\\hline\n", columns,
                     fmt::join(labels, " & "), fmt::join(units, " & "));
}

}  // namespace

std::string grid_markdown(const Grid& grid) {
  std::string labels = "|";
  std::string rule = "|";
  for (const Heading& heading : all_headings(grid)) {
    labels += fmt::format(" {} |", escape_markdown(trim(heading.label + ' ' + heading.unit)));
    rule += heading.numeric ? " ---: |" : " :--- |";
  }
  std::string text = fmt::format("{}\n\n{}\n{}\n", escape_markdown(grid.title), labels, rule);
  for (const Block& block : grid.blocks) {
    for (const auto& cells : block.rows) {
      text += fmt::format("| {} |\n", fmt::join(set_row(block, cells, markdown_cell), " | "));
    }
  }
  if (!grid.notes.empty()) text += '\n';
  for (const std::string& note : grid.notes) text += "- " + escape_markdown(printable(note)) + '\n';
  return text;
}

std::string grid_latex(const Grid& grid) {
  // A table that is too wide is scaled down if the document has graphicx, and else spreads into both margins.
  constexpr std::string_view kEnd = R"(\end{tabular}}
\noindent\ifdim\wd0>\linewidth\ifdefined\resizebox\resizebox{\linewidth}{!}{\usebox0}%
\else\makebox[\linewidth]{\usebox0}\fi\else\usebox0\fi\par\smallskip
)";
  const std::string head = latex_head(grid);
  std::string text = "\\begingroup\\scriptsize\\setlength{\\tabcolsep}{3pt}\n\\noindent " + escape_latex(grid.title) +
                     "\\par\\nopagebreak\\smallskip\n" + head;
  std::size_t rows = 0;
  for (const Block& block : grid.blocks) {
    if (rows > 0 && rows + block.rows.size() > kLatexRows) {
      text.append(kEnd).append(head);
      rows = 0;
    }
    rows += block.rows.size();
    for (const auto& cells : block.rows) {
      text += fmt::format("{} \\\\\n", fmt::join(set_row(block, cells, latex_cell), " & "));
    }
    text += "\\hline\n";
  }
  text += kEnd;
  for (const std::string& note : grid.notes) text += "\\noindent " + escape_latex(printable(note)) + "\\par\n";
  return text + "\\endgroup\\bigskip\n";
}

std::string grid_html(const Grid& grid) {
  const std::vector<Heading> headings = all_headings(grid);
  const auto alignment = [&](std::size_t column) { return headings[column].numeric ? "" : " class=words"; };
  std::string text = "<div class=grid><table>\n<thead><tr>";
  for (std::size_t column = 0; column < headings.size(); ++column) {
    text += fmt::format("<th{}>{}<small>{}</small>", alignment(column), escape_html(headings[column].label),
                        escape_html(headings[column].unit));
  }
  for (const Block& block : grid.blocks) {
    text += "\n<tbody>";
    for (const auto& cells : block.rows) {
      text += "\n<tr>";
      const std::vector<std::string> texts = set_row(block, cells, html_cell);
      for (std::size_t column = 0; column < texts.size(); ++column) {
        text.append("<td").append(alignment(column)).append(">").append(texts[column]);
      }
    }
  }
  text += "\n</table></div>\n";
  for (const std::string& note : grid.notes) text += "<p class=note>" + escape_html(note) + "</p>\n";
  return text;
}

}  // namespace dmebench::report
