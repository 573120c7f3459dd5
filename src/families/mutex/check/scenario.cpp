#include "families/mutex/check/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <map>
#include <sstream>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/mutex/layout.hpp"
#include "input/table.hpp"

namespace dmebench::mutex {
namespace {

enum class Keyword : std::uint8_t {
  algorithm,
  sites,
  token,
  clocks,
  quorum,
  tree,
  groups,
  cohort_bound,
  reorder,
  faults
};

/// The keywords, and then the two steps that name no site.
const std::vector<std::string> kLineStarts{"algorithm", "sites",        "token",   "clocks", "quorum", "tree",
                                           "groups",    "cohort-bound", "reorder", "faults", "settle", "finish"};
/// In the order of Verb.
const std::vector<std::string> kSiteVerbs{"starts", "requests", "leaves", "crashes", "suspects", "receives"};

/// The words of one line, taken from left to right.
class Words {
 public:
  Words(std::string where, std::string line) : where_(std::move(where)) {
    line = line.substr(0, line.find('#'));
    boost::replace_all(line, "\u00a0", " ");
    words_ = split(line, kScenarioSeparators);
  }

  [[nodiscard]] const std::string& where() const { return where_; }
  [[nodiscard]] bool empty() const { return next_ == words_.size(); }
  [[nodiscard]] bool at(std::string_view word) const { return !empty() && lower_case(words_[next_]) == word; }
  [[nodiscard]] bool at_number() const {
    return !empty() && std::isdigit(static_cast<unsigned char>(words_[next_].front())) != 0;
  }

  bool skip(std::string_view word) {
    const bool found = at(word);
    if (found) ++next_;
    return found;
  }
  const std::string& take(std::string_view expected) {
    if (empty()) throw InputError("{}: expected {} after '{}'", where_, expected, words_.back());
    return words_[next_++];
  }
  std::uint64_t number(std::uint64_t least, std::uint64_t most) {
    return parse_count(take("a number"), where_, least, most);
  }
  void end() const {
    if (!empty()) throw InputError("{}: '{}' is not expected here; a comment starts with #", where_, words_[next_]);
  }

 private:
  std::string where_;
  std::vector<std::string> words_;
  std::size_t next_ = 0;
};

class Parser {
 public:
  explicit Parser(std::string name) { scenario_.name = std::move(name); }

  Scenario parse(std::string_view text) {
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
      Words words(fmt::format("{}:{}", scenario_.name, ++line_), line);
      if (words.empty()) continue;
      read_line(words);
      words.end();
    }
    if (scenario_.steps.empty()) throw InputError("{}: it has no steps, such as `site 0 requests`", scenario_.name);
    Setup& setup = scenario_.setup;
    if (!setup.quorums.empty()) require_intersecting(setup.quorums, scenario_.name);
    if (!setup.toward_token.empty()) setup.toward_token = rooted_at(setup.toward_token, setup.token_site);
    return std::move(scenario_);
  }

 private:
  void read_line(Words& words) {
    if (words.at("site") || words.at_number()) {
      add_step(words, site_step(words));
      return;
    }
    const std::string& start = words.take("");
    if (!nearest_word(start, kLineStarts)) {
      throw InputError("{}: '{}' starts no step or setting; a title or a comment starts with #", words.where(), start);
    }
    const std::size_t choice = parse_choice(start, words.where(), kLineStarts);
    const std::string& word = kLineStarts[choice];
    if (word == "settle" || word == "finish") {
      add_step(words, {.verb = word == "settle" ? Verb::settle : Verb::finish});
      return;
    }
    if (!scenario_.steps.empty()) throw InputError("{}: `{}` must come before the first step", words.where(), word);
    if (word != "quorum") note_setting(words, word);
    read_setting(static_cast<Keyword>(choice), words);
  }

  void read_setting(Keyword keyword, Words& words) {
    Setup& setup = scenario_.setup;
    switch (keyword) {
      case Keyword::algorithm: scenario_.algorithm = words.take("a name"); break;
      case Keyword::sites: setup.sites = static_cast<SiteId>(words.number(1, limits::kDrawnSites)); break;
      case Keyword::token: setup.token_site = site(words); break;
      case Keyword::clocks: setup.clocks = one_for_each_site<std::uint64_t>(words, limits::kEntries); break;
      case Keyword::quorum: read_quorum(words); break;
      case Keyword::tree: setup.toward_token = tree(words); break;
      case Keyword::groups: setup.groups = one_for_each_site<int>(words, sites(words) - 1); break;
      case Keyword::cohort_bound:
        setup.cohort_bound = static_cast<std::uint32_t>(words.number(1, limits::kEntries));
        break;
      case Keyword::reorder: scenario_.reorder = true; break;
      case Keyword::faults: scenario_.faults = true; break;
    }
  }

  void note_setting(const Words& words, const std::string& setting) {
    const auto [first, fresh] = line_of_setting_.emplace(setting, line_);
    if (!fresh) throw InputError("{}: `{}` is already given on line {}", words.where(), setting, first->second);
  }

  void read_quorum(Words& words) {
    const SiteId owner = site(words);
    note_setting(words, fmt::format("quorum {}", owner));
    scenario_.setup.quorums.resize(scenario_.setup.sites);
    while (!words.empty()) scenario_.setup.quorums[owner].push_back(site(words));
  }

  Tree tree(Words& words) const {
    const SiteId count = sites(words);
    if (!words.at_number()) {
      constexpr std::array kShapes{binary_tree, line_tree, star_tree};
      return kShapes.at(parse_choice(words.take("a shape"), words.where(), {"binary", "line", "star"}))(count);
    }
    const Tree parents = one_for_each_site<SiteId>(words, count - 1);
    Tree roots = parents;
    for (SiteId step = 0; step < count; ++step) {
      for (SiteId& ancestor : roots) ancestor = parents[ancestor];
    }
    if (std::ranges::count(roots, roots.front()) != count) {
      throw InputError("{}: these parents make no tree; every site must lead to one root, whose parent is itself",
                       words.where());
    }
    return parents;
  }

  template <class Number>
  std::vector<Number> one_for_each_site(Words& words, std::uint64_t most) const {
    std::vector<Number> numbers;
    while (!words.empty()) numbers.push_back(static_cast<Number>(words.number(0, most)));
    if (std::ssize(numbers) != sites(words)) {
      throw InputError("{}: expected {} numbers, one for each site, and found {}", words.where(), sites(words),
                       numbers.size());
    }
    return numbers;
  }

  ScenarioStep site_step(Words& words) const {
    ScenarioStep step{.site = site(words)};
    step.verb = static_cast<Verb>(parse_choice(words.take("what the site does"), words.where(), kSiteVerbs));
    if (step.verb == Verb::suspects) step.peer = site(words);
    if (step.verb != Verb::receives) return step;
    if (!words.at("from")) step.type = words.take("`from` and a site");
    if (!words.skip("from")) throw InputError("{}: expected `from` and a site after '{}'", words.where(), step.type);
    step.peer = site(words);
    if (!words.skip("with")) return step;
    step.contents = words.take("the message's contents");
    while (!words.empty()) step.contents += ' ' + words.take("");
    return step;
  }

  void add_step(const Words& words, ScenarioStep step) {
    static_cast<void>(sites(words));
    if (scenario_.steps.size() == limits::kDrawnEvents) {
      throw InputError("{}: a scenario has at most {} steps", words.where(), limits::kDrawnEvents);
    }
    if (step.verb == Verb::crashes) scenario_.faults = true;
    step.line = line_;
    scenario_.steps.push_back(std::move(step));
  }

  [[nodiscard]] SiteId sites(const Words& words) const {
    if (!line_of_setting_.contains("sites")) throw InputError("{}: `sites N` must come first", words.where());
    return scenario_.setup.sites;
  }

  SiteId site(Words& words) const {
    const SiteId count = sites(words);
    words.skip("site");
    return static_cast<SiteId>(words.number(0, count - 1));
  }

  Scenario scenario_;
  std::size_t line_ = 0;
  std::map<std::string, std::size_t> line_of_setting_;
};

std::string format_settings(const Scenario& scenario) {
  const Setup& setup = scenario.setup;
  std::string text = fmt::format("algorithm {}\nsites {}\n", scenario.algorithm, setup.sites);
  const auto add_list = [&](std::string_view start, const auto& numbers) {
    if (!numbers.empty()) text += fmt::format("{} {}\n", start, fmt::join(numbers, " "));
  };
  if (setup.token_site != 0) text += fmt::format("token {}\n", setup.token_site);
  add_list("clocks", setup.clocks);
  for (std::size_t site = 0; site < setup.quorums.size(); ++site) {
    add_list(fmt::format("quorum {}:", site), setup.quorums[site]);
  }
  add_list("tree", setup.toward_token);
  add_list("groups", setup.groups);
  if (setup.cohort_bound != Setup().cohort_bound) text += fmt::format("cohort-bound {}\n", setup.cohort_bound);
  return text + (scenario.reorder ? "reorder\n" : "") + (scenario.faults ? "faults\n" : "");
}

}  // namespace

Scenario parse_scenario(std::string name, std::string_view text) { return Parser(std::move(name)).parse(text); }

Scenario read_scenario(const std::filesystem::path& path) { return parse_scenario(path, input::read_text_file(path)); }

std::string format_step(const ScenarioStep& step) {
  if (step.verb == Verb::settle || step.verb == Verb::finish) return describe(step.verb);
  std::string text = fmt::format("site {} {}", step.site, describe(step.verb));
  if (step.verb == Verb::suspects) return fmt::format("{} site {}", text, step.peer);
  if (step.verb != Verb::receives) return text;
  return fmt::format("{}{}{} from site {}{}{}", text, step.type.empty() ? "" : " ", step.type, step.peer,
                     step.contents.empty() ? "" : " with ", step.contents);
}

std::string format_scenario(const Scenario& scenario, std::string_view heading,
                            const std::vector<std::string>& remarks) {
  std::string text;
  for (const std::string& line : split(heading, "\n")) text += fmt::format("# {}\n", line);
  text += format_settings(scenario) + '\n';
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    const std::string step = format_step(scenario.steps[index]);
    text += remarks.at(index).empty() ? step + '\n' : fmt::format("{:<38} # {}\n", step, remarks[index]);
  }
  return text;
}

}  // namespace dmebench::mutex
