#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "report/summary.hpp"

namespace dmebench::report {

struct Page {
  /// It needs no other file.
  std::string html;
  /// Why plots are missing, if they are. The page says so too.
  std::string warning;
};

/// Saves the plots in `plot_folder`, which it makes if there are any, in place of those of an earlier report.
Page make_page(std::span<const Section> sections, const std::filesystem::path& plot_folder, bool in_message_times);

}  // namespace dmebench::report
