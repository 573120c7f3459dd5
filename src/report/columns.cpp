#include "report/columns.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace dmebench {
namespace {

using enum Quantity;

constexpr auto kMutex = std::to_array<Column>({
    {"entries", "entries"},
    {"messages_per_cs", "messages", "per CS", number, "Messages per critical section"},
    {"bytes_per_cs", "bytes", "per CS"},
    {"expected_messages_per_cs", "theory", "per CS"},
    {"busiest_site_messages_per_cs", "busiest site", "per CS", number, "Messages per CS at the busiest site"},
    {"sync_delay_us", "sync delay", "", time, "Synchronization delay"},
    {"sync_hops", "sync delay", "hops"},
    {"response_us", "response", "", time, "Response time"},
    {"response_p50_us", "response p50", "", time},
    {"response_p99_us", "response p99", "", time, "Response time, 99th percentile"},
    {"sojourn_us", "in system", "", time, "Time in the system"},
    {"throughput_per_s", "throughput", "CS/s", rate, "Throughput"},
    {"handoff_throughput_per_s", "1/(sd+E)", "CS/s", number},
    {"handoff_share", "hand-offs", "share", share},
    {"fairness", "fairness", "Jain", share, "Fairness (Jain's index)"},
    {"overtaken_share", "overtaken", "share", share},
    {"max_wait_us", "longest wait", "", time},
});

constexpr auto kFault = std::to_array<Column>({
    {"recovery_us", "recovery", "", time, "Recovery time"},
    {"recovery_messages", "recovery", "messages"},
    {"heartbeat_messages", "heartbeat", "messages"},
    {"fenced", "fenced", "entries"},
    {"throughput_before_per_s", "before", "CS/s", rate},
    {"throughput_after_per_s", "after", "CS/s", rate},
});

constexpr auto kDeadlock = std::to_array<Column>({
    {"deadlocks", "deadlocks"},
    {"missed", "missed"},
    {"phantom", "phantom"},
    {"stale", "stale"},
    {"aborts", "aborts"},
    {"commits", "commits"},
    {"control_messages", "control", "messages"},
    {"messages_per_deadlock", "msgs per", "deadlock", number, "Control messages per deadlock"},
    {"busiest_site_share", "busiest", "share", share},
    {"detection_us", "detection", "", time, "Detection time"},
    {"throughput_per_s", "throughput", "commits/s", rate, "Throughput"},
});

}  // namespace

std::span<const Column> columns_of(std::string_view family) {
  return family == "mutex" ? std::span<const Column>(kMutex) : std::span<const Column>(kDeadlock);
}

std::span<const Column> fault_columns() { return kFault; }

const Column& column_named(std::string_view family, std::string_view name) {
  for (const std::span<const Column> columns : {columns_of(family), fault_columns()}) {
    const auto found = std::ranges::find(columns, name, &Column::name);
    if (found != columns.end()) return *found;
  }
  throw std::logic_error("no column is named " + std::string(name));
}

}  // namespace dmebench
