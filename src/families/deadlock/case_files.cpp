#include "families/deadlock/case_files.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/deadlock/ages.hpp"
#include "families/deadlock/case_table.hpp"
#include "families/deadlock/diagnosis.hpp"
#include "families/deadlock/graph_formats.hpp"
#include "input/printed_table.hpp"
#include "input/spelling.hpp"

namespace dmebench::deadlock {
namespace {

constexpr std::string_view kAdvice = "give each holder a row of its own, or write an array such as {1,2}";

class Placer {
 public:
  Placer(const input::Table& table, Workload& workload) : table_(&table), workload_(&workload) {}

  void place(ProcessId process, const input::TableRow& row, std::optional<std::size_t> column) {
    if (!column || row.cell(*column).empty()) return;
    const std::string where = fmt::format("{}: {}", table_->where(row), table_->header().cell(*column));
    const SiteId site = input::parse_site_cell(row.cell(*column), where, limits::kSites);
    const SiteId earlier = workload_->placed.try_emplace(process, site).first->second;
    if (earlier != site) {
      throw InputError("{}: '{}' is at site {} here, but was at site {} before", table_->where(row),
                       workload_->process_names[process], site, earlier);
    }
    if (site > highest_) workload_->highest_site_at = table_->where(row);
    highest_ = std::max(highest_, site);
  }

 private:
  const input::Table* table_;
  Workload* workload_;
  SiteId highest_ = -1;
};

void renumber(Workload& graph, const std::vector<ProcessId>& order) {
  std::vector<ProcessId> number_of(order.size());
  std::vector<std::string> names;
  std::map<ProcessId, SiteId> placed;
  for (const ProcessId process : order) {
    number_of[process] = static_cast<ProcessId>(names.size());
    names.push_back(std::move(graph.process_names[process]));
  }
  for (const auto& [process, site] : graph.placed) placed[number_of[process]] = site;
  for (auto& edge : graph.edges) edge = {number_of[edge.first], number_of[edge.second]};
  graph.process_names = std::move(names);
  graph.placed = std::move(placed);
}

/// Reads the rows of a table that is at its header.
class GraphReader {
 public:
  GraphReader(const input::Table& table, GraphColumns columns, Workload& graph)
      : table_(&table),
        columns_(std::move(columns)),
        waiters_{table, columns_.waiter},
        holders_{table, columns_.holder},
        graph_(&graph),
        number_(graph.process_names),
        ages_(table) {}

  void read() {
    if (table_->column("holder_2")) {
      throw InputError("{}: there is a second holder; {}", table_->where(table_->header()), kAdvice);
    }
    if (!table_->rows().empty()) require_sound_rows(*table_);
    read_waits();
    std::vector<bool> waits(graph_->processes);
    for (const auto& [waiter, holder] : graph_->edges) {
      if (waits[waiter]) graph_->single_waits = false;
      waits[waiter] = true;
    }
    require_no_hidden_lists(waits);
    require_ids_intact();
    require_one_spelling();
    read_ages(waiters_, columns_.age);
    read_ages(holders_, columns_.holder_age);
    if (!ages_.rule().empty()) renumber(*graph_, ages_.oldest_first(graph_->processes));
    describe();
  }

 private:
  [[nodiscard]] std::optional<std::size_t> column(const std::string& heading) const {
    return heading.empty() ? std::nullopt : table_->column(heading);
  }

  /// A database lists a session that waits for nobody. In a file that someone typed, an empty cell is a slip.
  [[nodiscard]] bool names_nobody(std::string_view cell) const {
    return cell == "NULL" || cell == "\\N" || (cell.empty() && columns_.holder != "holder");
  }

  void read_waits() {
    const std::optional<std::size_t> waiter_sites = column(columns_.waiter_site);
    const std::optional<std::size_t> holder_sites = column(columns_.holder_site);
    Placer placer(*table_, *graph_);
    const auto add = [&](const input::TableRow& row, std::string_view name) {
      const ProcessId waiter = number_(waiters_, row);
      const ProcessId holder = number_(name, *table_, row);
      if (waiter == holder) throw InputError("{}: '{}' waits for itself", table_->where(row), name);
      placer.place(waiter, row, waiter_sites);
      placer.place(holder, row, holder_sites);
      graph_->edges.emplace_back(waiter, holder);
      row_of_edge_.push_back(&row);
      if (graph_->edges.size() > limits::kLocks) {
        throw InputError("{}: there are more waits than the limit of {}", table_->where(row), limits::kLocks);
      }
    };
    for (const input::TableRow& row : table_->rows()) {
      if (names_nobody(row.cell(holders_.index))) continue;
      if (const auto array = array_in(holders_(row))) {
        for (const std::string& name : *array) add(row, name);
      } else {
        add(row, holders_(row));
      }
    }
    graph_->processes = static_cast<ProcessId>(graph_->process_names.size());
  }

  /// Several holders in a cell would pass for one process that never waits, and hide a deadlock.
  void require_no_hidden_lists(const std::vector<bool>& waits) const {
    constexpr std::string_view kMarks = " ,;|{}[]";
    const auto is_a_waiter = [&](const std::string& name) {
      const std::optional<ProcessId> process = number_.find(name);
      return process && waits[*process];
    };
    const auto could_be_a_process = [&](const std::string& word) {
      return word.size() == 1 || word.find_first_of("0123456789") != std::string::npos || number_.find(word);
    };
    for (std::size_t edge = 0; edge < graph_->edges.size(); ++edge) {
      const ProcessId holder = graph_->edges[edge].second;
      if (waits[holder]) continue;
      const std::string& name = graph_->process_names[holder];
      if (name.find_first_of(kMarks) == std::string::npos) continue;
      const std::vector<std::string> parts = split(name, kMarks);
      const bool is_phrase = split(name, " ") == parts && !std::ranges::all_of(parts, could_be_a_process);
      if (name.starts_with('{') || (!is_phrase && std::ranges::any_of(parts, is_a_waiter))) {
        throw InputError("{}: '{}' may be one name, or a list of processes; rename it, or {}",
                         table_->where(*row_of_edge_[edge]), name, kAdvice);
      }
    }
  }

  /// An id that a spreadsheet has rewritten would pass for another process, and break a cycle.
  void require_ids_intact() const {
    const std::vector<std::string>& names = graph_->process_names;
    const auto is_id = [](const std::string& name) { return name.find_first_not_of("0123456789") == name.npos; };
    const bool all_are_ids = input::column_key(columns_.waiter).ends_with("id") && std::ranges::any_of(names, is_id);
    for (const std::string& name : names) {
      if (is_id(name)) continue;
      const std::optional<double> number = to_number(input::transliterated(name));
      const bool is_rounded = number && name.find('+') != std::string::npos;
      const bool has_twin = number && *number == std::round(*number) && number_.find(fmt::format("{:.0f}", *number));
      if (!all_are_ids && !is_rounded && !has_twin) continue;
      throw InputError("{}: '{}' may be an id that was rewritten; write each id as a plain whole number",
                       where_named(name), name);
    }
  }

  /// So would a name that has an accent, a no-break space or Markdown's marks in one row only.
  void require_one_spelling() const {
    std::map<std::string, const std::string*> by_plain_spelling;
    for (const std::string& name : graph_->process_names) {
      const std::string plain = input::transliterated(std::string(input::without_markup(name)));
      if (plain == name) continue;
      const std::optional<ProcessId> twin = number_.find(plain);
      const std::string* other =
          twin ? &graph_->process_names[*twin] : by_plain_spelling.try_emplace(plain, &name).first->second;
      if (other == &name) continue;
      throw InputError("{}: '{}' and '{}' may be one name or two; spell them alike, or further apart",
                       where_named(name), *other, name);
    }
  }

  [[nodiscard]] std::string where_named(const std::string& name) const {
    const auto edge = std::ranges::find_if(graph_->edges, [&](const auto& each) {
      return graph_->process_names[each.first] == name || graph_->process_names[each.second] == name;
    });
    return table_->where(*row_of_edge_[edge - graph_->edges.begin()]);
  }

  void read_ages(const Cells& names, const std::string& heading) {
    const std::optional<std::size_t> ages = column(heading);
    if (!ages) return;
    for (const input::TableRow& row : table_->rows()) {
      if (const auto process = number_.find(row.cell(names.index))) ages_.read(*process, row, *ages);
    }
  }

  void describe() {
    const std::string age =
        ages_.rule().empty()
            ? "the order of the rows (later is younger)"
            : fmt::format("{} ({})", columns_.age.empty() ? columns_.holder_age : columns_.age, ages_.rule());
    const std::size_t waits = graph_->edges.size();
    if (waits == 0) return;
    graph_->notes.push_back(fmt::format("{}: {} wait{} among {} processes, from {} to {}; age is by {}", table_->name(),
                                        waits, waits == 1 ? "" : "s", graph_->processes, columns_.waiter,
                                        columns_.holder, age));
    // Greenplum marks the locks that are given up before their transactions end.
    const std::optional<std::size_t> lasting = table_->column("holdTillEndXact");
    const auto is_brief = [&](const input::TableRow& row) { return row.cell(*lasting) == "f"; };
    if (!lasting || std::ranges::none_of(table_->rows(), is_brief)) return;
    graph_->notes.push_back(table_->name() + ": a cycle through a wait whose holdTillEndXact is f may clear by itself");
  }

  const input::Table* table_;
  GraphColumns columns_;
  Cells waiters_;
  Cells holders_;
  Workload* graph_;
  Numbering number_;
  Ages ages_;
  std::vector<const input::TableRow*> row_of_edge_;
};

}  // namespace

Workload read_graph(input::Table table, WaitModel model, const std::optional<std::string>& columns) {
  Workload graph{.kind = WorkloadKind::graph, .model = model};
  if (!table.is_empty_result()) GraphReader(table, use_graph_header(table, columns), graph).read();
  graph.resources = static_cast<ResourceId>(graph.edges.size());
  graph.locks = graph.resources;
  graph.script = [](ProcessId /*process*/, std::uint32_t transaction, std::uint64_t /*seed*/) {
    return transaction == 0 ? std::optional(LockSteps{}) : std::nullopt;
  };
  graph.setting = setting_of(table.name(), std::pair(graph.process_names, std::pair(graph.edges, graph.placed)));
  diagnose(graph);
  return graph;
}

Workload read_graph(const GraphSource& source, WaitModel model) {
  const std::string name = input::file_name(source.path);
  const std::string text = input::read_text_file(source.path);
  std::optional<input::Table> log = source.columns ? std::nullopt : waits_in_log(name, text);
  return read_graph(log ? std::move(*log) : input::Table(name, text, limits::kLocks), model, source.columns);
}

}  // namespace dmebench::deadlock
