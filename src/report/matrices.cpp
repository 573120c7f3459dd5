#include "report/matrices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/captions.hpp"
#include "report/ranking.hpp"
#include "report/section_grid.hpp"

namespace dmebench::report {
namespace {

/// The rows of one block, by algorithm.
class MatrixRows {
 public:
  void set(const Row& row, std::size_t column, Cell cell) { cells_[marked_name(row)][column] = std::move(cell); }

  [[nodiscard]] std::vector<std::vector<Cell>> rows(std::size_t columns) const {
    std::vector<std::vector<Cell>> all;
    for (const auto& [name, filled] : cells_) {
      std::vector<Cell>& cells = all.emplace_back(1 + columns);
      cells[0] = {name};
      for (const auto& [column, cell] : filled) cells[1 + column] = cell;
    }
    return all;
  }

 private:
  std::map<std::string, std::map<std::size_t, Cell>> cells_;
};

Cell fault_cell(const Row& row, const Column& column) {
  if (row.status != Status::ok) {
    const std::string share =
        row.failures < row.repetitions ? fmt::format(" {}/{}", row.failures, row.repetitions) : "";
    return {.text = to_string(row.status) + share, .strong = true};
  }
  Cell cell = figure_with_unit(row, column);
  if (row.find(column.name) == nullptr) cell.text = "ok";
  if (std::ranges::any_of(row.values("fenced"), [](double entries) { return entries > 0; })) cell.text += " fenced";
  return cell;
}

Grid fault_matrix(const std::string& conditions, const std::vector<const Section*>& sections) {
  const Section& first = *sections.front();
  const Schema& schema = *first.schema;
  const Column& column = schema.column(first.contests.front().measure.figure);
  Grid grid{.title = fmt::format("{} by algorithm and fault. {}", column.words, conditions),
            .key_labels = {"N", schema.workload_label},
            .headings = {{.label = "algorithm", .numeric = false}},
            .notes = {std::string(column.meaning) + ' ' + schema.fault_legend +
                      " Empty: not run, or the fault does not apply."}};
  std::map<std::pair<SiteId, std::string>, MatrixRows> blocks;
  for (const Section* section : sections) {
    for (const Row* row : section->rows()) {
      blocks[{row->point.sites, row->point.workload}].set(*row, grid.headings.size() - 1, fault_cell(*row, column));
    }
    grid.headings.push_back({section->setting("fault")});
  }
  for (const auto& [key, block] : blocks) {
    grid.blocks.push_back({.keys = {std::to_string(key.first), key.second},
                           .caption = fmt::format("N = {}, {}", key.first, workload_text(first, key.second)),
                           .rows = block.rows(sections.size())});
  }
  return grid;
}

}  // namespace

Grid matrix_against_sites(const Section& section, Cell (*cell_of)(const Row&)) {
  const std::vector<SiteId> counts = section.site_counts();
  Grid grid{.key_labels = {section.schema->workload_label}, .headings = {{.label = "algorithm", .numeric = false}}};
  for (const SiteId sites : counts) grid.headings.push_back({fmt::format("N = {}", sites)});
  std::map<std::string, MatrixRows> blocks;
  for (const Row* row : section.rows()) {
    const std::size_t column = std::ranges::lower_bound(counts, row->point.sites) - counts.begin();
    blocks[row->point.workload].set(*row, column, cell_of(*row));
  }
  for (const std::string& load : section.workloads()) {
    grid.blocks.push_back({.keys = {load}, .rows = blocks[load].rows(counts.size())});
  }
  return grid;
}

std::vector<Grid> fault_matrices(std::span<const Section> sections, std::size_t least_faults) {
  std::map<std::string, std::vector<const Section*>> alike;
  for (const Section& section : sections) {
    if (!section.under_fault()) continue;
    Section others{section.schema, section.engine, section.settings, section.launches};
    others.settings.erase("fault");
    alike[section_title(others)].push_back(&section);
  }
  std::vector<Grid> grids;
  for (const auto& [conditions, faults] : alike) {
    if (faults.size() >= least_faults) grids.push_back(fault_matrix(conditions, faults));
  }
  return grids;
}

}  // namespace dmebench::report
