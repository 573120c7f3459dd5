#include <algorithm>
#include <functional>
#include <set>

#include "report/captions.hpp"
#include "report/escape.hpp"
#include "report/grid.hpp"
#include "report/schema.hpp"
#include "report/tables.hpp"

namespace dmebench::report {
namespace {

struct Line {
  const Section& section;
  const Contest& contest;
  const Row& row;
  const std::string& options;
  const std::string& machine;
};

const Estimate* known(const Row& row, const std::string& figure) {
  return row.lost_in_clock_error(figure) ? nullptr : row.find(figure);
}

class Csv {
 public:
  Csv(std::span<const Section> sections, bool in_message_times) : sections_(sections) {
    add("engine", [](const Line& line) { return csv_text(line.section.engine); });
    add("algorithm", [](const Line& line) { return csv_text(line.row.point.algorithm); });
    add("sites", [](const Line& line) { return std::to_string(line.row.point.sites); });
    const std::vector<Column> columns = add_workloads();
    for (const Column& column : columns) add_figure(std::string(column.name));
    add("status", [](const Line& line) { return to_string(line.row.status); });
    for (const char* name : {"victims", "deadlocked"}) {
      if (any_row([&](const Row* row) { return row->samples.front()->texts.contains(name); })) add_text(name);
    }
    for (const Column& column : columns) {
      if (column.has_interval()) add_interval(std::string(column.name));
      if (in_message_times && column.quantity == Quantity::time) add_in_message_times(std::string(column.name));
    }
    add_remaining_figures();
    add_verdict_and_conditions();
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const auto& [name, cell_of] : fields_) text += csv_text(name) + ',';
    text.back() = '\n';
    for (const Section& section : sections_) {
      const std::string options = csv_text(settings_text(section.settings));
      const std::string machine = csv_text(machine_text(section));
      for (const Contest& contest : section.contests) {
        for (const Row& row : contest.rows) {
          for (const auto& [name, cell_of] : fields_) text += cell_of({section, contest, row, options, machine}) + ',';
          text.back() = '\n';
        }
      }
    }
    return text;
  }

 private:
  using CellOf = std::function<std::string(const Line&)>;

  void add(const std::string& name, CellOf cell_of) {
    if (names_.insert(name).second) fields_.emplace_back(name, std::move(cell_of));
  }

  [[nodiscard]] bool any_row(const std::function<bool(const Row*)>& test) const {
    return std::ranges::any_of(sections_, [&](const Section& each) { return std::ranges::any_of(each.rows(), test); });
  }

  /// Returns the figures' columns of the families that it found.
  std::vector<Column> add_workloads() {
    std::vector<Column> columns;
    for (const Section& section : sections_) {
      const Schema* schema = section.schema;
      add(schema->workload_label, [schema](const Line& line) {
        return line.section.schema->workload_label == schema->workload_label ? csv_text(line.contest.workload) : "";
      });
      std::ranges::copy_if(schema->columns, std::back_inserter(columns),
                           [&](const Column& column) { return !column.has(kOnlyUnderFault) || section.under_fault(); });
    }
    std::ranges::stable_partition(columns, [](const Column& column) { return !column.has(kOnlyUnderFault); });
    return columns;
  }

  void add_text(const std::string& name) {
    add(name, [name](const Line& line) { return csv_text(line.row.text(name)); });
  }

  void add_figure(const std::string& figure) {
    add(figure, [figure](const Line& line) {
      const Estimate* estimate = known(line.row, figure);
      return estimate != nullptr ? plain_number(estimate->value) : "";
    });
  }

  void add_interval(const std::string& figure) {
    for (const auto end : {&Interval::low, &Interval::high}) {
      add(figure + (end == &Interval::low ? "_low" : "_high"), [figure, end](const Line& line) {
        const Estimate* estimate = known(line.row, figure);
        return estimate != nullptr && estimate->interval ? plain_number(*estimate->interval.*end) : "";
      });
    }
  }

  void add_in_message_times(const std::string& figure) {
    add(figure.substr(0, figure.rfind('_')) + "_in_t", [figure](const Line& line) {
      const Estimate* estimate = known(line.row, figure);
      return estimate != nullptr && line.row.message_time ? plain_number(estimate->value / *line.row.message_time) : "";
    });
  }

  void add_remaining_figures() {
    std::set<std::string_view> figures;
    for (const Section& section : sections_) {
      for (const Row* row : section.rows()) {
        for (const auto& [name, estimate] : row->figures) figures.insert(name);
      }
    }
    for (const std::string_view figure : figures) add_figure(std::string(figure));
  }

  void add_verdict_and_conditions() {
    add("repetitions", [](const Line& line) { return std::to_string(line.row.repetitions); });
    add("settled", [](const Line& line) { return !line.row.convergence ? "" : line.row.unsettled() ? "0" : "1"; });
    add("standing", [](const Line& line) -> std::string {
      if (line.row.standing == Standing::behind) return "";
      return std::string(line.row.standing == Standing::best ? "best" : "tied") +
             (line.row.reenters ? " by re-entering" : "") + (line.contest.confirmed ? "" : " (unconfirmed)");
    });
    add("ranked_by", [](const Line& line) { return line.contest.measure.figure; });
    add_text("flaw");
    add("detail", [](const Line& line) { return csv_text(line.row.detail); });
    add("options", [](const Line& line) { return line.options; });
    add("machine", [](const Line& line) { return line.machine; });
  }

  std::span<const Section> sections_;
  std::set<std::string> names_;
  std::vector<std::pair<std::string, CellOf>> fields_;
};

}  // namespace

std::string sections_csv(std::span<const Section> sections, bool in_message_times) {
  return Csv(sections, in_message_times).text();
}

}  // namespace dmebench::report
