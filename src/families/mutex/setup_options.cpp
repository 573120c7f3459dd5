#include "families/mutex/setup_options.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/mutex/layout_files.hpp"

namespace dmebench::mutex {
namespace {

constexpr std::uint32_t kLargestCohortBound = 1000;

/// Says whether `value` is a file and not one of the `shapes`, the first of which is the default.
bool names_a_file(std::string& value, std::string_view option, std::vector<std::string> shapes) {
  if (value.empty()) value = shapes.front();
  const bool is_shape = std::ranges::find(shapes, value) != shapes.end();
  std::error_code unknown;
  if (!is_shape &&
      (value == "-" || value.find_first_of("./") != std::string::npos || std::filesystem::exists(value, unknown))) {
    return true;
  }
  shapes.emplace_back("a file");
  value = shapes[parse_choice(value, option, shapes)];
  return false;
}

}  // namespace

SetupOptions::SetupOptions(const std::optional<std::string>& quorums, const std::optional<std::string>& tree,
                           const std::optional<std::string>& cohort_bound)
    : quorums_name_(quorums.value_or("")), tree_name_(tree.value_or("")) {
  if (names_a_file(quorums_name_, "--quorums", {"auto", "grid"}))
    file_quorums_ = read_quorums(input::Table(quorums_name_), notes_);
  if (names_a_file(tree_name_, "--tree", {"binary", "line", "star"}))
    file_tree_ = read_tree(input::Table(tree_name_), notes_);
  if (cohort_bound) {
    cohort_bound_ = static_cast<std::uint32_t>(parse_count(*cohort_bound, "--cohort-bound", 1, kLargestCohortBound));
  }
}

std::optional<SiteId> SetupOptions::file_sites() const {
  const std::size_t sites = file_quorums_.empty() ? file_tree_.size() : file_quorums_.size();
  return sites == 0 ? std::nullopt : std::optional(static_cast<SiteId>(sites));
}

void SetupOptions::require_fit(const MutexInfo& algorithm, SiteId sites) const {
  const auto require = [&](bool needed, std::ptrdiff_t in_file, const std::string& file) {
    if (needed && in_file != 0 && in_file != sites) {
      throw InputError("{}: the file is for {} sites, not {}", file, in_file, sites);
    }
  };
  if (algorithm.needs_quorums && sites > limits::kSitesWithQuorums) {
    throw InputError("--sites: the quorums of {} sites would take too much memory; the limit for {} is {}", sites,
                     algorithm.name, limits::kSitesWithQuorums);
  }
  require(algorithm.needs_quorums, std::ssize(file_quorums_), quorums_name_);
  require(algorithm.needs_tree, std::ssize(file_tree_), tree_name_);
}

Setup SetupOptions::make_setup(const MutexInfo& algorithm, SiteId sites) const {
  require_fit(algorithm, sites);
  Setup setup{.sites = sites, .cohort_bound = cohort_bound_};
  if (algorithm.needs_quorums) {
    const auto shape = quorums_name_ == "grid" ? grid_quorums : cyclic_quorums;
    setup.quorums = file_quorums_.empty() ? shape(sites) : file_quorums_;
  }
  if (algorithm.needs_tree) {
    const auto shape = tree_name_ == "line" ? line_tree : tree_name_ == "star" ? star_tree : binary_tree;
    setup.toward_token = file_tree_.empty() ? shape(sites) : file_tree_;
  }
  return setup;
}

void SetupOptions::add_to(Settings& settings) const {
  settings["quorums"] =
      file_quorums_.empty() ? quorums_name_ : input::file_setting(quorums_name_, describe(file_quorums_));
  settings["tree"] = file_tree_.empty() ? tree_name_ : input::file_setting(tree_name_, describe(file_tree_));
  settings["cohort-bound"] = std::to_string(cohort_bound_);
}

}  // namespace dmebench::mutex
