#pragma once

#include <memory>
#include <vector>

#include "experiment/network.hpp"
#include "experiment/rtt_table.hpp"
#include "families/option.hpp"
#include "results/record.hpp"

namespace dmebench::inline families {

struct NetworkOptions {
  OptionText latency;
  OptionText jitter;
  OptionText rtt;
  OptionText one_way;
  OptionText places;

  std::vector<Option> options();
};

/// Those options, with the table of places read and checked.
class NetworkChoice {
 public:
  NetworkChoice(const NetworkOptions& options, bool simulated);

  /// An InputError if the table lacks a figure that these sites need.
  [[nodiscard]] Network for_sites(SiteId sites) const;
  /// How many places --places named, if it was given.
  [[nodiscard]] std::optional<SiteId> named_places() const { return named_places_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] bool has_table() const { return table_ != nullptr; }
  /// What was understood from the table.
  [[nodiscard]] std::vector<std::string> notes() const { return table_ ? table_->notes() : std::vector<std::string>(); }

 private:
  Network base_;
  std::shared_ptr<RttTable> table_;
  std::optional<SiteId> named_places_;
  Settings settings_;
};

}  // namespace dmebench::inline families
