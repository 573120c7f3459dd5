#include "families/deadlock/schedule_file.hpp"

#include <memory>

#include "families/deadlock/case_table.hpp"

namespace dmebench::deadlock {
namespace {

void require_exclusive(const input::Table& table, const input::TableRow& row, std::optional<std::size_t> modes) {
  static const std::set<std::string> kShared{"shared", "share", "s", "read", "r"};
  if (modes && kShared.contains(lower_case(row.cell(*modes)))) {
    throw InputError("{}: the mode is '{}', but a schedule's locks are all exclusive", table.where(row),
                     row.cell(*modes));
  }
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
