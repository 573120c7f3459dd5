#include "families/deadlock/schedule_file.hpp"

#include <memory>

#include "families/deadlock/case_table.hpp"
#include "families/deadlock/schedule_rows.hpp"

namespace dmebench::deadlock {
namespace {

using Action = ScheduleRow::Action;

/// The transactions of one process, as its rows are read.
struct Script {
  std::vector<LockSteps> committed;
  LockSteps open;
  std::map<ResourceId, LockMode> held;

  void commit() {
    committed.push_back(std::exchange(open, {}));
    held.clear();
  }
};

/// Who ever asks for one resource. Three of them are enough to tell.
struct Demand {
  std::set<ProcessId> users;
  std::set<ProcessId> readers;
  bool written = false;

  void add(ProcessId process, LockMode mode) {
    if (users.size() < 3) users.insert(process);
    if (mode == LockMode::exclusive) written = true;
    else if (readers.size() < 2) readers.insert(process);
  }
  /// One request may have to wait for two others.
  [[nodiscard]] bool may_fork() const { return written && readers.size() == 2 && users.size() == 3; }
};

class ScheduleBuilder : Pinned {
 public:
  ScheduleBuilder(std::string name, WaitModel model)
      : name_(std::move(name)), schedule_{.kind = WorkloadKind::schedule, .model = model} {}

  void add(const ScheduleRow& row) {
    const auto where = [&] { return fmt::format("{}:{}", name_, row.line); };
    const ProcessId process = process_number_(row.process, where);
    scripts_.resize(schedule_.process_names.size());
    Script& script = scripts_[process];
    if (row.action >= Action::commit) {
      rolls_back_ = rolls_back_ || row.action == Action::roll_back;
      script.commit();
      schedule_.turns.push_back(process);
      return;
    }

    const Claim claim{resource_number_(row.resource, where),
                      row.action == Action::share ? LockMode::shared : LockMode::exclusive};
    const auto [held, first] = script.held.try_emplace(claim.resource, claim.mode);
    if (!first && (held->second == LockMode::exclusive || claim.mode == LockMode::shared)) return;
    held->second = claim.mode;
    schedule_.upgrades = schedule_.upgrades || !first;
    script.open.push_back({claim});
    schedule_.turns.push_back(process);

    demands_.resize(schedule_.resource_names.size());
    demands_[claim.resource].add(process, claim.mode);
    if (!demands_[claim.resource].may_fork()) return;
    schedule_.single_waits = false;
    if (schedule_.model == WaitModel::any) {
      throw InputError("{}: a writer of '{}' may wait for all of several readers, which --model or cannot express",
                       where(), row.resource);
    }
  }

  Workload finish() {
    auto transactions = std::make_shared<std::vector<std::vector<LockSteps>>>();
    for (Script& script : scripts_) {
      if (!script.open.empty()) {
        script.commit();
        schedule_.turns.push_back(static_cast<ProcessId>(transactions->size()));
      }
      transactions->push_back(std::move(script.committed));
    }
    schedule_.processes = static_cast<ProcessId>(scripts_.size());
    schedule_.resources = static_cast<ResourceId>(schedule_.resource_names.size());
    schedule_.locks = static_cast<double>(schedule_.turns.size());
    if (schedule_.locks > limits::kLocks) {
      throw InputError("{}: the file has more rows than the limit of {}", name_, limits::kLocks);
    }
    schedule_.script = [transactions](ProcessId process, std::uint32_t number, std::uint64_t /*seed*/) {
      const std::vector<LockSteps>& own = (*transactions)[process];
      return number < own.size() ? std::optional(own[number]) : std::nullopt;
    };
    schedule_.setting =
        setting_of(name_, std::pair(schedule_.process_names, std::pair(schedule_.turns, *transactions)));
    if (rolls_back_) schedule_.notes.emplace_back("a rollback frees its locks as a commit does, and is counted as one");
    return std::move(schedule_);
  }

 private:
  std::string name_;
  Workload schedule_;
  Numbering process_number_{schedule_.process_names};
  Numbering resource_number_{schedule_.resource_names};
  std::vector<Script> scripts_;
  std::vector<Demand> demands_;
  bool rolls_back_ = false;
};

}  // namespace

Workload read_schedule(const std::string& name, std::string_view text, WaitModel model) {
  ScheduleBuilder builder(name, model);
  const auto read_rows = is_textbook_schedule(text) ? read_textbook_schedule : read_schedule_table;
  read_rows(name, text, [&](const ScheduleRow& row) { builder.add(row); });
  return builder.finish();
}

}  // namespace dmebench::deadlock
