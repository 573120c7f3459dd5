#pragma once

#include <optional>
#include <string>

#include "dmebench/mutex_algorithm.hpp"
#include "families/mutex/layout.hpp"
#include "results/record.hpp"

namespace dmebench::mutex {

/// --quorums, --tree and --cohort-bound, with any file read and checked.
class SetupOptions {
 public:
  explicit SetupOptions(const std::optional<std::string>& quorums = {}, const std::optional<std::string>& tree = {},
                        const std::optional<std::string>& cohort_bound = {});

  /// The number of sites that a file fixes, if there is a file.
  [[nodiscard]] std::optional<SiteId> file_sites() const;
  [[nodiscard]] bool has_cyclic_quorums() const { return quorums_name_ == "auto"; }
  /// An InputError if the algorithm would use a file that is for another number of sites, or too many quorums.
  void require_fit(const MutexInfo& algorithm, SiteId sites) const;
  /// Builds only what the algorithm needs.
  [[nodiscard]] Setup make_setup(const MutexInfo& algorithm, SiteId sites) const;
  void add_to(Settings& settings) const;
  /// What was understood from the files.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::string quorums_name_;
  std::string tree_name_;
  Quorums file_quorums_;
  Tree file_tree_;
  std::vector<std::string> notes_;
  std::uint32_t cohort_bound_ = Setup{}.cohort_bound;
};

}  // namespace dmebench::mutex
