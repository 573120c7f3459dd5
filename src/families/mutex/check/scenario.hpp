// A run of a mutex algorithm, written out step by step. docs/checking.md gives the file format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "dmebench/mutex_algorithm.hpp"

namespace dmebench::mutex {

/// The checker's actions are numbered by the first five.
enum class Verb : std::uint8_t { starts, requests, leaves, crashes, suspects, receives, settle, finish };

struct ScenarioStep {
  Verb verb = Verb::finish;
  SiteId site = 0;
  /// The sender for `receives`, and the suspect for `suspects`.
  SiteId peer = 0;
  /// For `receives`. An empty type or contents matches any.
  std::string type;
  std::string contents;
  /// In the file, if it came from one.
  std::size_t line = 0;
};

struct Scenario {
  /// Stands for the file in messages.
  std::string name;
  /// Empty if the file leaves the choice to the user.
  std::string algorithm;
  /// Quorums and the tree are empty unless the file gives them.
  Setup setup;
  bool reorder = false;
  /// Sites may crash, so an algorithm that has a form for faults runs in it.
  bool faults = false;
  std::vector<ScenarioStep> steps;
};

/// What may stand between the words of a line. A spreadsheet that saves one adds the last two.
inline constexpr std::string_view kScenarioSeparators = " \t,:;\"";

/// An InputError names the line that is wrong.
Scenario parse_scenario(std::string name, std::string_view text);
Scenario read_scenario(const std::filesystem::path& path);

/// "site 1 receives Request from site 0"
std::string format_step(const ScenarioStep& step);
/// `remarks` has a comment for each step, and `heading` is one for the whole.
std::string format_scenario(const Scenario& scenario, std::string_view heading,
                            const std::vector<std::string>& remarks);

}  // namespace dmebench::mutex
