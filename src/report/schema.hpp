// What a family's figures are called, and how they are ranked and shown. Tables, CSV and plots all go by this.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/grid.hpp"
#include "report/summary.hpp"

namespace dmebench::report {

/// Times and rates are shown with their intervals.
enum class Quantity : std::uint8_t { number, share, time, rate };
enum class Better : std::uint8_t { lower, higher, neither };

enum Trait : std::uint8_t {
  /// It is taken across two sites' clocks, so it says nothing if it is below their error.
  kSpansClocks = 1,
  /// A row takes its worst repetition, since a median would hide the one that matters.
  kTakesWorst = 2,
  kOnlyUnderFault = 4,
  /// A count that has an interval, as times and rates do.
  kEstimated = 8,
  /// Tables show 0 as "unaffected".
  kHarm = 16,
};

struct Column {
  std::string_view name;
  std::string_view label;
  /// The second line of a heading. A time's unit is chosen to suit its figures.
  std::string_view unit;
  Quantity quantity = Quantity::number;
  Better better = Better::lower;
  /// For titles and sentences.
  std::string_view words;
  std::string_view meaning;
  unsigned traits = 0;

  [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool has_interval() const {
    return quantity == Quantity::time || quantity == Quantity::rate || has(kEstimated);
  }
};

using ColumnNames = std::vector<std::string_view>;

struct Schema {
  /// Of the family, and of its command.
  std::string name;
  std::string title;
  /// What its workloads are called, and the word that follows one in a sentence, as in "high load".
  std::string workload_label = "workload";
  std::string workload_noun;
  /// In the order of CSV.
  std::vector<Column> columns;

  /// The column that decides a contest.
  std::string_view (*ranked_by)(const Section&, const Contest&) = nullptr;
  /// Those of the usual table. A name that ends in '?' is left out where there is no room.
  ColumnNames (*tabulated)(const Section&) = nullptr;
  /// Those that are plotted against N.
  ColumnNames (*plotted)(const Section&, const std::string& workload) = nullptr;

  // The rest is optional.
  /// What the cells mean in a table of algorithms by fault.
  std::string fault_legend;
  /// Adds what follows from a row's other figures.
  void (*derive)(Row&) = nullptr;
  /// Adds to the notes under the table.
  void (*annotate)(const Section&, std::vector<std::string>& notes) = nullptr;
  /// Tables that set theory beside the figures. One that has a title starts folded.
  std::vector<Grid> (*theory)(const Section&) = nullptr;

  [[nodiscard]] PointKey key(std::string algorithm, SiteId sites, std::string workload) const {
    return {name, std::move(algorithm), sites, std::move(workload), workload_label};
  }
  /// Null for a figure that has no column.
  [[nodiscard]] const Column* find(std::string_view figure) const;
  [[nodiscard]] const Column& column(std::string_view figure) const;
};

}  // namespace dmebench::report
