#include "cli/sweep_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/text.hpp"
#include "input/table.hpp"

namespace dmebench::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOnlyOneCommand = " (a key that only one command has goes under its name, such as [mutex])";

/// Case, and underscores for dashes, make no difference.
std::string normal_key(std::string_view key) {
  std::string normal = lower_case(trim(key));
  std::ranges::replace(normal, '_', '-');
  return normal;
}

class SweepFile {
 public:
  SweepFile(fs::path path, std::span<const Option> options) : path_(std::move(path)) {
    for (const Option& option : options) {
      for (const std::string& name : split(option.names)) {
        if (name.starts_with("--")) options_[normal_key(name.substr(2))] = &option;
      }
    }
    try {
      root_ = toml::parse(input::read_text_file(path_));
    } catch (const toml::parse_error& error) {
      throw InputError(
          "{}: {}; write lines such as hold = \"20us\", with words and durations in quotes, and # before a title",
          where(error.source()), error.description());
    }
  }

  [[nodiscard]] OptionOrigins apply(const std::string& command, const std::vector<std::string>& commands) const {
    if (root_.empty()) throw InputError("{}: the sweep file is empty", path_.string());
    const toml::table* own = nullptr;
    for (const auto& [key, node] : root_) {
      if (!node.is_table()) continue;
      if (commands[parse_choice(key.str(), where(key.source()), commands)] != command) continue;
      if (own != nullptr) throw InputError("{}: [{}] appears twice", where(key.source()), command);
      own = node.as_table();
    }
    Values values = values_of(root_);
    if (own != nullptr) {
      for (const auto& [option, node] : values_of(*own)) values[option] = node;
    }
    OptionOrigins origins;
    for (const auto& [option, node] : values) {
      if (!option->is_given()) origins[option->long_name()] = where(node->source());
      fill(*option, *node);
    }
    return origins;
  }

 private:
  using Values = std::map<const Option*, const toml::node*>;

  [[nodiscard]] std::string where(const toml::source_region& source) const {
    return fmt::format("{}:{}", path_.string(), source.begin.line);
  }

  [[nodiscard]] Values values_of(const toml::table& table) const {
    std::vector<std::string> keys;
    keys.reserve(options_.size());
    for (const auto& [key, option] : options_) keys.push_back(key);
    Values values;
    for (const auto& [key, node] : table) {
      if (node.is_table() && &table == &root_) continue;
      const Option* option = nullptr;
      try {
        option = options_.at(keys[parse_choice(normal_key(key.str()), where(key.source()), keys)]);
      } catch (const InputError& unknown) {
        throw InputError("{}{}", unknown.what(), &table == &root_ ? kOnlyOneCommand : "");
      }
      if (!values.emplace(option, &node).second)
        throw InputError("{}: '{}' is set twice", where(key.source()), key.str());
    }
    return values;
  }

  /// Where a name such as "star" may stand instead of a file, a bare word is that name unless the file is there.
  [[nodiscard]] std::string beside_the_file(const Option& option, const std::string& text) const {
    if (option.value_name.find("FILE") == std::string::npos || text.empty() || text == "-") return text;
    const fs::path file = path_.parent_path() / text;
    std::error_code unknown;
    const bool name = option.value_name.find('|') != std::string::npos &&
                      text.find_first_of("./") == std::string::npos && !fs::is_regular_file(file, unknown);
    return name ? text : file.string();
  }

  [[nodiscard]] std::string word_of(const Option& option, const toml::node& node) const {
    if (const auto text = node.value_exact<std::string>()) return beside_the_file(option, std::string(trim(*text)));
    if (const auto whole = node.value_exact<std::int64_t>()) return std::to_string(*whole);
    if (const auto real = node.value_exact<double>()) return fmt::format("{}", *real);
    throw InputError("{}: {} takes text in quotes, a number or a list of them", where(node.source()), option.names);
  }

  void fill(const Option& option, const toml::node& node) const {
    if (bool* const* flag = std::get_if<bool*>(&option.target)) {
      if (!node.is_boolean()) throw InputError("{}: {} takes true or false", where(node.source()), option.names);
      **flag = **flag || node.as_boolean()->get();
      return;
    }
    std::vector<std::string> words;
    if (const toml::array* list = node.as_array()) {
      for (const toml::node& element : *list) words.push_back(word_of(option, element));
    } else {
      words.push_back(word_of(option, node));
    }
    if (OptionText* const* text = std::get_if<OptionText*>(&option.target)) {
      if (!**text) **text = fmt::format("{}", fmt::join(words, ","));
    } else if (auto& many = *std::get<std::vector<std::string>*>(option.target); many.empty()) {
      many = std::move(words);
    }
  }

  fs::path path_;
  std::map<std::string, const Option*> options_;
  toml::table root_;
};

}  // namespace

OptionOrigins apply_sweep_file(const fs::path& path, const std::string& command,
                               const std::vector<std::string>& commands, std::span<const Option> options) {
  return SweepFile(path, options).apply(command, commands);
}

}  // namespace dmebench::cli
