#include "families/deadlock/log_text.hpp"

#include <algorithm>
#include <array>

namespace dmebench::deadlock {

std::string entry_in_words(const Workload& workload, const LogEntry& entry) {
  constexpr std::array kVerbs{"queues for", "is granted", "keeps", "gives up", "is told to abort", "commits", "aborts"};
  const std::string words =
      workload.process_name(entry.process) + ' ' + kVerbs.at(static_cast<std::size_t>(entry.kind));
  return entry.kind <= LogEntry::Kind::released ? words + ' ' + workload.resource_name(entry.resource) : words;
}

std::string_view ruling_in_words(AbortKind kind) {
  constexpr std::array kWords{"deadlocked", "no longer deadlocked", "never deadlocked", "pre-empted"};
  return kWords.at(static_cast<std::size_t>(kind));
}

std::vector<Field> with_names(const Workload& workload, std::vector<Field> fields) {
  for (Field& field : fields) {
    std::string& text = field.value;
    // Attempt::text() writes "P3#0".
    for (std::size_t mark = text.rfind('#'); mark != std::string::npos && mark > 0; mark = text.rfind('#', mark - 1)) {
      const std::size_t start = text.find_last_not_of("0123456789", mark - 1);
      if (start == std::string::npos || text[start] != 'P' || start + 1 == mark) continue;
      const auto process = std::strtoull(&text[start + 1], nullptr, 10);
      if (process < workload.processes)
        text.replace(start, mark - start, workload.process_name(static_cast<ProcessId>(process)));
      mark = std::max<std::size_t>(start, 1);
    }
  }
  return fields;
}

}  // namespace dmebench::deadlock
