#include "families/deadlock/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "families/deadlock/deadlocked_groups.hpp"
#include "report/grid.hpp"

namespace dmebench::deadlock {
namespace {

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string list_of(const Workload& graph, const std::vector<ProcessId>& processes, std::string_view between = " ") {
  std::string text;
  for (const ProcessId process : processes) {
    text.append(text.empty() ? "" : between).append(listed_name(graph.process_names[process]));
  }
  return text;
}

std::string describe_group(const Workload& graph, std::size_t number, DeadlockedGroup& group) {
  group.cycle.push_back(group.cycle.front());
  std::string text = fmt::format("{} {}: {}\ncycle: {}\n", graph.model == WaitModel::all ? "Group" : "Knot", number,
                                 list_of(graph, group.members), list_of(graph, group.cycle, " -> "));
  if (!group.behind.empty()) text += "stuck behind it: " + list_of(graph, group.behind) + '\n';
  return report::wrapped(text + "abort: " + list_of(graph, group.aborts));
}

}  // namespace

void diagnose(Workload& graph) {
  std::vector<DeadlockedGroup> groups = deadlocked_groups(graph.processes, graph.edges, graph.model);
  if (groups.empty()) {
    graph.diagnosis = graph.edges.empty() ? "No deadlock: nobody is blocked.\n\n"
                                          : "No deadlock: every wait can end without an abort.\n\n";
    return;
  }
  std::vector<ProcessId> members;
  std::size_t behind = 0;
  std::size_t aborts = 0;
  std::string details;
  for (DeadlockedGroup& group : groups) {
    members.insert(members.end(), group.members.begin(), group.members.end());
    behind += group.behind.size();
    aborts += group.aborts.size();
    details += describe_group(graph, &group - groups.data() + 1, group);
  }
  std::ranges::sort(members);
  graph.deadlocked = list_of(graph, members);
  graph.diagnosis = fmt::format("{} processes are deadlocked, in {}{}. {} would clear {}.\n{}\n", members.size(),
                                graph.model == WaitModel::all ? counted(groups.size(), "group", "groups")
                                                              : counted(groups.size(), "knot", "knots"),
                                behind == 0 ? "" : ", and " + counted(behind, "more is stuck", "more are stuck"),
                                counted(aborts, "abort", "aborts"), groups.size() == 1 ? "it" : "them", details);
}

std::string listed_name(const std::string& name) {
  if (name.find_first_of(" \t\n\"") == std::string::npos) return name;
  return fmt::format("\"{}\"", boost::replace_all_copy(name, "\"", "\"\""));
}

}  // namespace dmebench::deadlock
