#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "report/plots.hpp"

namespace dmebench {

/// Saves each plot in `folder` as NAME.csv and NAME.gp, has gnuplot make NAME.svg and NAME.pdf, and fills in its
/// `svg`. Returns what went wrong with gnuplot, if anything did.
std::string draw_plots(std::span<Plot* const> plots, const std::filesystem::path& folder);

}  // namespace dmebench
