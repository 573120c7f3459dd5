#include "families/deadlock/case_files.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace dmebench::deadlock {
namespace {

/// A column that the header has.
struct Cells {
  const input::Table& table;
  std::string name;
  std::size_t index = *table.column(name);

  std::string_view operator()(const input::TableRow& row) const {
    if (row.cell(index).empty()) throw InputError("{}: the {} is missing", table.where(row), name);
    return row.cell(index);
  }
};

/// Numbers names in the order in which they first appear.
class Numbering {
 public:
  explicit Numbering(std::vector<std::string>& names) : names_(&names) {}

  std::uint32_t operator()(const Cells& cells, const input::TableRow& row) {
    const std::string_view name = cells(row);
    const auto [at, added] = numbers_.try_emplace(lower_case(name), static_cast<std::uint32_t>(names_->size()));
    if (added) names_->emplace_back(name);
    if (const std::string& earlier = (*names_)[at->second]; earlier != name) {
      throw InputError("{}: '{}' and '{}' may be one name or two; spell them alike, or further apart",
                       cells.table.where(row), earlier, name);
    }
    return at->second;
  }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const {
    const auto at = numbers_.find(lower_case(name));
    return at == numbers_.end() ? std::nullopt : std::optional(at->second);
  }

 private:
  std::vector<std::string>* names_;
  boost::unordered_flat_map<std::string, std::uint32_t> numbers_;
};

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

void require_exclusive(const input::Table& table, const input::TableRow& row, std::optional<std::size_t> modes) {
  static const std::set<std::string> kShared{"shared", "share", "s", "read", "r"};
  if (modes && kShared.contains(lower_case(row.cell(*modes)))) {
    throw InputError("{}: the mode is '{}', but a schedule's locks are all exclusive", table.where(row),
                     row.cell(*modes));
  }
}

void require_sound_rows(const input::Table& table) {
  if (table.rows().empty()) throw InputError("{}: there are no rows below the header", table.where(table.header()));
  for (const input::TableRow& row : table.rows()) {
    if (row.cells.size() <= table.header().cells.size()) continue;
    throw InputError(
        "{}: '{}' is in no column of the header; give a row one name for each, in quotes if it holds a separator",
        table.where(row), row.cells.back());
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

std::string setting_of(const input::Table& table, const auto& meaning) {
  Writer bytes;
  encode(bytes, meaning);
  return input::file_setting(table.name(), {reinterpret_cast<const char*>(bytes.bytes().data()), bytes.bytes().size()});
}

/// The transactions of one process, as its rows are read.
struct Script {
  std::vector<LockSteps> committed;
  LockSteps open;
  std::set<ResourceId> held;

  void commit() {
    committed.push_back(std::exchange(open, {}));
    held.clear();
  }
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

Workload read_schedule(input::Table table, WaitModel model) {
  table.use_header({"process", "action", "resource"});
  require_sound_rows(table);
  const Cells processes{table, "process"};
  const Cells actions{table, "action"};
  const Cells resources{table, "resource"};
  const std::optional<std::size_t> modes = table.column("mode");

  Workload schedule{.kind = WorkloadKind::schedule, .model = model};
  Numbering process_number(schedule.process_names);
  Numbering resource_number(schedule.resource_names);
  std::vector<Script> scripts;
  for (const input::TableRow& row : table.rows()) {
    const ProcessId process = process_number(processes, row);
    scripts.resize(schedule.process_names.size());
    schedule.turns.push_back(process);
    if (parse_choice(actions(row), table.where(row) + ": action", {"lock", "commit"}) == 1) {
      scripts[process].commit();
      continue;
    }
    require_exclusive(table, row, modes);
    const ResourceId resource = resource_number(resources, row);
    if (!scripts[process].held.insert(resource).second) {
      throw InputError("{}: '{}' would wait for itself: it has locked '{}' already", table.where(row), processes(row),
                       resources(row));
    }
    scripts[process].open.push_back({{resource}});
  }

  auto transactions = std::make_shared<std::vector<std::vector<LockSteps>>>();
  for (Script& script : scripts) {
    if (!script.open.empty()) {
      script.commit();
      schedule.turns.push_back(static_cast<ProcessId>(transactions->size()));
    }
    transactions->push_back(std::move(script.committed));
  }
  schedule.processes = static_cast<ProcessId>(scripts.size());
  schedule.resources = static_cast<ResourceId>(schedule.resource_names.size());
  schedule.locks = static_cast<double>(schedule.turns.size());
  schedule.script = [transactions](ProcessId process, std::uint32_t number, std::uint64_t /*seed*/) {
    const std::vector<LockSteps>& own = (*transactions)[process];
    return number < own.size() ? std::optional(own[number]) : std::nullopt;
  };
  schedule.setting = setting_of(table, std::pair(schedule.process_names, std::pair(schedule.turns, *transactions)));
  return schedule;
}

}  // namespace dmebench::deadlock
