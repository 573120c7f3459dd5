#include "report/tables.hpp"

#include "base/text.hpp"
#include "report/matrices.hpp"
#include "report/section_grid.hpp"
#include "report/tables.hpp"
#include "results/result_file.hpp"

namespace dmebench::report {

Format parse_format(std::string_view name) {
  return static_cast<Format>(parse_choice(name, "--format", {"table", "csv", "markdown", "latex", "json"}));
}

std::string format_grid(Grid grid, Format format) {
  if (format == Format::markdown) return grid_markdown(grid);
  return format == Format::latex ? grid_latex(grid) : grid_text(std::move(grid));
}

std::string format_sections(std::span<const Section> sections, const TableOptions& options) {
  if (options.format == Format::csv) return sections_csv(sections, options.in_message_times);
  std::string text;
  for (const Section& section : sections) {
    if (!text.empty()) text += '\n';
    text += format_grid(section_grid(section, options.in_message_times), options.format);
  }
  for (Grid& matrix : fault_matrices(sections, 2)) text += '\n' + format_grid(std::move(matrix), options.format);
  return text;
}

std::string format_results(std::span<const ResultSet> results, const Schemas& schemas, const TableOptions& options) {
  return options.format == Format::json ? result_json(results) : format_sections(summarise(results, schemas), options);
}

}  // namespace dmebench::report
