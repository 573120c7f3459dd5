#include "report/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "report/answer.hpp"
#include "report/captions.hpp"
#include "report/escape.hpp"
#include "report/matrices.hpp"
#include "report/plots.hpp"
#include "report/section_grid.hpp"
#include "results/build_info.hpp"

namespace dmebench::report {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStyle =
#include "assets/report.css.inc"
    ;
constexpr std::size_t kMostPlots = 60;
/// A longer table starts folded.
constexpr std::size_t kMostOpenRows = 120;

/// A section, as the page numbers and draws it.
struct Run {
  const Section& section;
  std::size_t number;
  std::vector<Plot> plots;
};

std::string paragraph(std::string_view style, std::string_view text) {
  return fmt::format("<p class={}>{}</p>\n", style, escape_html(text));
}

std::string folded(std::string_view summary, const std::string& html, bool open = false) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "", summary, html);
}

std::string figures(const Run& run, Abscissa abscissa) {
  std::string html;
  for (const Plot& plot : run.plots) {
    if (plot.abscissa != abscissa || plot.svg.empty()) continue;
    html +=
        fmt::format("<figure aria-label=\"{}\">{}<figcaption>{}Saved as {}.svg, .pdf and .csv.</figcaption></figure>\n",
                    escape_html(plot.title), plot.svg, escape_html(plot.remark), plot.name);
  }
  return html.empty() ? "" : "<div class=plots>\n" + html + "</div>\n";
}

std::string answer(const Run& run) {
  if (run.section.under_fault()) return "";
  std::string html;
  const auto failed =
      std::ranges::count_if(run.section.rows(), [](const Row* row) { return row->status > Status::skipped; });
  if (failed > 0) html += paragraph("warning", fmt::format("Points that failed: {}. The full table says how.", failed));
  html += grid_html(winners_grid(run.section));
  std::string changes;
  for (const std::string& sentence : winner_changes(run.section)) changes += "<li>" + escape_html(sentence) + '\n';
  return changes.empty() ? html : html + "<p>Where the winner changes:</p>\n<ul>\n" + changes + "</ul>\n";
}

std::string theory(const Run& run) {
  if (run.section.schema->theory == nullptr) return "";
  std::string html;
  for (const Grid& grid : run.section.schema->theory(run.section)) {
    html += grid.title.empty() ? grid_html(grid) : folded(grid.title, grid_html(grid));
  }
  return html;
}

std::string meanings(const Section& section) {
  std::string html;
  for (const std::string_view name : section.schema->tabulated(section)) {
    const Column& column = section.schema->column(name.substr(0, name.find('?')));
    html += fmt::format("<dt>{} {}<dd>{}\n", escape_html(column.label), escape_html(column.unit),
                        escape_html(column.meaning));
  }
  return folded("What the columns mean", "<dl>\n" + html + "</dl>\n");
}

std::string full_table(const Run& run, bool in_message_times) {
  const std::size_t rows = run.section.rows().size();
  return folded(fmt::format("{} {}", rows, rows == 1 ? "point" : "points"),
                grid_html(section_grid(run.section, in_message_times)), rows <= kMostOpenRows) +
         meanings(run.section);
}

/// "n1: 0-3; n2: 4-7"
std::string placement_text(const Provenance& launch) {
  std::map<std::string_view, std::vector<SiteId>> ranks;
  SiteId rank = 0;
  for (const std::string& host : launch.hosts) ranks[host].push_back(rank++);
  std::vector<std::string> parts;
  parts.reserve(ranks.size());
  for (const auto& [host, own] : ranks) parts.push_back(fmt::format("{}: {}", host, format_site_list(own)));
  return fmt::format("{}", fmt::join(parts, "; "));
}

/// "8, with 16 threads, under a quota of 4"
std::string cores_text(const Provenance& launch) {
  return std::to_string(launch.cores) +
         (launch.threads > launch.cores ? fmt::format(", with {} threads", launch.threads) : "") +
         (launch.cpu_quota > 0 ? fmt::format(", under a quota of {:.3g}", launch.cpu_quota) : "");
}

std::string provenance(const Run& run) {
  Grid grid;
  for (const char* label :
       {"launched", "dmebench", "compiler", "MPI", "transport", "processor", "cores", "host: sites", "bound to"}) {
    grid.headings.push_back({.label = label, .numeric = false});
  }
  Block& block = grid.blocks.emplace_back();
  for (const Provenance* launch : run.section.launches) {
    const bool simulated = run.section.engine == "sim";
    block.rows.push_back({{launch->date},
                          {fmt::format("{} ({})", launch->version, launch->commit)},
                          {launch->compiler},
                          {simulated ? "simulated" : launch->mpi_library},
                          {launch->transport.empty() ? "-" : launch->transport},
                          {launch->processor},
                          {cores_text(*launch)},
                          {simulated ? "-" : placement_text(*launch)},
                          {launch->binding.empty() ? "-" : launch->binding}});
  }
  return grid_html(grid);
}

class Document {
 public:
  explicit Document(const std::vector<Run>& runs) : runs_(runs) {}

  /// Each run's part under its heading, for those that have one.
  [[nodiscard]] std::string for_each_run(const std::function<std::string(const Run&)>& part_of) const {
    std::string html;
    for (const Run& run : runs_) {
      const std::string part = part_of(run);
      if (part.empty()) continue;
      const std::string title = section_title(run.section);
      const std::size_t first_line = title.find('\n');
      html += fmt::format("<h3>Run {}. {}</h3>\n{}{}", run.number, escape_html(title.substr(0, first_line)),
                          paragraph("note", title.substr(first_line + 1)), part);
    }
    return html;
  }

  void add(std::string_view id, std::string_view heading, const std::string& html) {
    if (html.empty()) return;
    links_ += fmt::format("<a href=\"#{}\">{}</a>\n", id, heading);
    body_ += fmt::format("<section id={}>\n<h2>{}</h2>\n{}</section>\n", id, heading, html);
  }

  [[nodiscard]] std::string html(const std::string& warning) const {
    return fmt::format(R"(<!DOCTYPE html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<meta name=generator content="dmebench {}">
<title>dmebench report</title>
<style>
{}</style>
<h1>dmebench report</h1>
<nav>
{}</nav>
{}{}</html>
)",
                       program_version(), kStyle, links_, warning.empty() ? "" : paragraph("warning", warning), body_);
  }

 private:
  const std::vector<Run>& runs_;
  std::string links_;
  std::string body_;
};

std::string fault_tables(std::span<const Section> sections) {
  std::string html;
  for (const Grid& matrix : fault_matrices(sections, 1)) html += paragraph("note", matrix.title) + grid_html(matrix);
  return html;
}

/// Left there, they would pass for this report's.
void remove_old_plots(const fs::path& folder) {
  if (!fs::exists(folder)) return;
  const std::vector<fs::path> files(fs::directory_iterator(folder), {});
  for (fs::path file : files) {
    const std::string name = file.filename();
    if (!name.starts_with("run") || std::isdigit(static_cast<unsigned char>(name[3])) == 0 || !name.ends_with(".gp"))
      continue;
    for (const char* extension : {"csv", "svg", "pdf", "gp"}) fs::remove(file.replace_extension(extension));
  }
}

/// Returns a warning, or nothing.
std::string draw(std::vector<Run>& runs, const fs::path& folder) {
  std::vector<Plot*> plots;
  for (Run& run : runs) {
    for (Plot& plot : run.plots) {
      plot.name = fmt::format("run{}-{}", run.number, plot.name);
      plots.push_back(&plot);
    }
  }
  remove_old_plots(folder);
  if (plots.empty()) return "";
  fs::create_directory(folder);
  std::string trouble = draw_plots(std::span(plots).first(std::min(plots.size(), kMostPlots)), folder);
  if (!trouble.empty() || plots.size() <= kMostPlots) return trouble;
  return fmt::format("Only the first {} of {} plots are drawn; report on fewer files for the rest.", kMostPlots,
                     plots.size());
}

}  // namespace

Page make_page(std::span<const Section> sections, const fs::path& plot_folder, bool in_message_times) {
  std::vector<Run> runs;
  for (const Section& section : sections) runs.push_back({section, runs.size() + 1, plots_of(section)});
  const std::string warning = draw(runs, plot_folder);

  Document page(runs);
  const auto plots = [&](Abscissa abscissa) {
    return page.for_each_run([&](const Run& run) { return figures(run, abscissa); });
  };
  page.add("answer", "The best algorithm", page.for_each_run(answer));
  page.add("theory", "Theory beside measurement", page.for_each_run(theory));
  page.add("scaling", "Against the number of sites", plots(Abscissa::sites));
  page.add("load", "Against offered load", plots(Abscissa::offered_load));
  page.add("faults", "Faults", fault_tables(sections) + plots(Abscissa::time));
  const Schema* schema = nullptr;
  for (const Section& section : sections) {
    if (std::exchange(schema, section.schema) == section.schema) continue;
    page.add(schema->name, schema->title + " in full", page.for_each_run([&](const Run& run) {
      return run.section.schema == schema ? full_table(run, in_message_times) : "";
    }));
  }
  page.add("provenance", "Provenance", page.for_each_run(provenance));
  return {page.html(warning), warning};
}

}  // namespace dmebench::report
