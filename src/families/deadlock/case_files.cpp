#include "families/deadlock/case_files.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/deadlock/case_table.hpp"

namespace dmebench::deadlock {
namespace {

/// Several holders in a row would pass for one process that never waits, or for an extra column, and hide a deadlock.
void require_one_holder_a_row(const input::Table& table, const Workload& graph, const Numbering& numbers,
                              const std::vector<bool>& waits) {
  constexpr std::string_view kAdvice = "give each holder a row of its own";
  if (table.column("holder_2"))
    throw InputError("{}: there is a second holder; {}", table.where(table.header()), kAdvice);
  const auto is_a_waiter = [&](const std::string& name) {
    const std::optional<ProcessId> process = numbers.find(name);
    return process && waits[*process];
  };
  const auto could_be_a_process = [&](const std::string& word) {
    return word.size() == 1 || word.find_first_of("0123456789") != std::string::npos || numbers.find(word);
  };
  for (std::size_t row = 0; row < graph.edges.size(); ++row) {
    const ProcessId holder = graph.edges[row].second;
    if (waits[holder]) continue;
    const std::string& name = graph.process_names[holder];
    const std::vector<std::string> parts = split(name, " ,;|{}[]");
    const bool is_phrase = split(name, " ") == parts && !std::ranges::all_of(parts, could_be_a_process);
    if (!is_phrase && std::ranges::any_of(parts, is_a_waiter)) {
      throw InputError("{}: '{}' may be one name, or a list of processes; rename it, or {}",
                       table.where(table.rows()[row]), name, kAdvice);
    }
  }
}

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

}  // namespace

Workload read_graph(input::Table table, WaitModel model) {
  table.use_header({"waiter", "holder"});
  require_sound_rows(table);
  const Cells waiters{table, "waiter"};
  const Cells holders{table, "holder"};
  const std::optional<std::size_t> waiter_sites = table.column("waiter_site");
  const std::optional<std::size_t> holder_sites = table.column("holder_site");

  Workload graph{.kind = WorkloadKind::graph, .model = model};
  Numbering number(graph.process_names);
  Placer placer(table, graph);
  for (const input::TableRow& row : table.rows()) {
    const ProcessId waiter = number(waiters, row);
    const ProcessId holder = number(holders, row);
    if (waiter == holder) throw InputError("{}: '{}' waits for itself", table.where(row), waiters(row));
    placer.place(waiter, row, waiter_sites);
    placer.place(holder, row, holder_sites);
    graph.edges.emplace_back(waiter, holder);
  }
  graph.processes = static_cast<ProcessId>(graph.process_names.size());
  graph.resources = static_cast<ResourceId>(graph.edges.size());
  graph.locks = graph.resources;
  std::vector<bool> waits(graph.processes);
  for (const auto& [waiter, holder] : graph.edges) {
    if (waits[waiter]) graph.single_waits = false;
    waits[waiter] = true;
  }
  require_one_holder_a_row(table, graph, number, waits);
  graph.script = [](ProcessId /*process*/, std::uint32_t transaction, std::uint64_t /*seed*/) {
    return transaction == 0 ? std::optional(LockSteps{}) : std::nullopt;
  };
  graph.setting = setting_of(table, std::pair(graph.process_names, std::pair(graph.edges, graph.placed)));
  return graph;
}

Workload read_graph(const GraphSource& source, WaitModel model) {
  return read_graph(input::Table(source.path, limits::kLocks), model);
}

}  // namespace dmebench::deadlock
