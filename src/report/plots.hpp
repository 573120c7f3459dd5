// Which plots a section gives, as data.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "report/summary.hpp"

namespace dmebench::report {

struct PlotPoint {
  double x = 0;
  Estimate y;
};

enum class Abscissa : std::uint8_t { sites, offered_load, time };

struct Plot {
  /// Fit for a file's name: letters, digits and dashes.
  std::string name;
  std::string family;
  std::string title;
  Abscissa abscissa = Abscissa::sites;
  std::string y_label;
  /// By algorithm, each with rising x.
  std::map<std::string, std::vector<PlotPoint>> series;
  /// What a reader must know that the picture does not say.
  std::string remark;
  /// Empty until it is drawn.
  std::string svg;
};

/// Metrics against N, time in the system against offered load, and under a fault throughput over time.
std::vector<Plot> plots_of(const Section& section);

/// Saves each plot in `folder` as NAME.csv and NAME.gp, has gnuplot make NAME.svg and NAME.pdf, and fills in its
/// `svg`. Returns what went wrong with gnuplot, if anything did.
std::string draw_plots(std::span<Plot* const> plots, const std::filesystem::path& folder);

}  // namespace dmebench::report
