#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <set>

#include "base/error.hpp"
#include "input/table.hpp"
#include "os/cores.hpp"
#include "report/escape.hpp"
#include "report/grid.hpp"
#include "report/plots.hpp"

namespace dmebench::report {
namespace {

/// Okabe and Ito's palette for colour-blind readers, less its yellow. Markers and dashes differ too.
constexpr std::array kColours{"#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9"};
constexpr std::array kMarkers{7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2};
constexpr double kLogFromRatio = 20;
constexpr double kMostTics = 12;
constexpr std::size_t kMostProcesses = 8;
constexpr int kNotFound = 127;

/// An algorithm looks the same in every plot of a report.
class Styles {
 public:
  explicit Styles(std::span<Plot* const> plots) {
    std::map<std::string, std::size_t> used_by_family;
    for (const Plot* plot : plots) {
      std::size_t& used = used_by_family[plot->family];
      for (const auto& [label, points] : plot->series)
        used += numbers_.emplace(algorithm_of(label), used).second ? 1 : 0;
    }
  }

  [[nodiscard]] std::string colour(const std::string& label) const {
    return fmt::format("linecolor rgb '{}'", kColours.at(number(label) % kColours.size()));
  }
  [[nodiscard]] std::string line(const std::string& label) const {
    return fmt::format("{} linewidth 1.5 dashtype {} pointtype {} pointsize 0.7", colour(label),
                       1 + (number(label) / kColours.size() % 5), kMarkers.at(number(label) % kMarkers.size()));
  }

 private:
  static std::string algorithm_of(const std::string& label) { return label.substr(0, label.rfind(" †")); }
  [[nodiscard]] std::size_t number(const std::string& label) const { return numbers_.at(algorithm_of(label)); }

  std::map<std::string, std::size_t> numbers_;
};

std::string data_of(const Plot& plot) {
  constexpr std::array kAbscissas{"sites", "offered_per_s", "ms_from_fault"};
  std::string text = fmt::format("{},{},low,high,algorithm\n", kAbscissas.at(static_cast<std::size_t>(plot.abscissa)),
                                 csv_text(plot.y_label));
  for (const auto& [label, points] : plot.series) {
    for (const auto& [x, y] : points) {
      text += fmt::format("{},{},{},{},{}\n", plain_number(x), plain_number(y.value),
                          y.interval ? plain_number(y.interval->low) : "",
                          y.interval ? plain_number(y.interval->high) : "", csv_text(label));
    }
  }
  return text;
}

std::string x_axis(const Plot& plot) {
  if (plot.abscissa == Abscissa::time) {
    return "set xlabel 'time from the fault (ms)'\nset arrow from 0, graph 0 to 0, graph 1 nohead dashtype 3\n";
  }
  std::set<double> places;
  for (const auto& [label, points] : plot.series) {
    for (const PlotPoint& point : points) places.insert(point.x);
  }
  std::string text = fmt::format("set xlabel '{}'\nset logscale x\nset xrange [{:f}:{:f}]\n",
                                 plot.abscissa == Abscissa::sites ? "sites (N)" : "offered load (requests/s)",
                                 *places.begin() / 1.1, *places.rbegin() * 1.1);
  const double least_step = std::pow(*places.rbegin() / *places.begin(), 1 / kMostTics);
  if (std::ranges::adjacent_find(places, [&](double left, double right) { return right < least_step * left; }) !=
      places.end()) {
    return text + (*places.rbegin() < kLogFromRatio * 2 * *places.begin() ? "unset logscale x\n" : "");
  }
  std::vector<std::string> tics;
  tics.reserve(places.size());
  for (const double place : places) tics.push_back(fmt::format("'{}' {:f}", abbreviated(place), place));
  return text + fmt::format("set xtics ({})\n", fmt::join(tics, ", "));
}

std::string y_axis(Plot& plot) {
  std::set<double> heights;
  for (const auto& [label, points] : plot.series) {
    for (const PlotPoint& point : points) heights.insert(point.y.value);
  }
  const std::string label = fmt::format("set ylabel {}\n", gnuplot_string(plot.y_label));
  const auto least_positive = heights.upper_bound(0);
  if (least_positive == heights.end()) return label + "set yrange [0:1]\n";
  if (plot.abscissa == Abscissa::time || *heights.rbegin() < kLogFromRatio * *least_positive) {
    return label + "set yrange [0:*]\nset offsets 0, 0, graph 0.05, 0\n";
  }
  if (least_positive != heights.begin()) plot.remark += "The logarithmic axis cannot show zeros. ";
  return label + "set logscale y\n";
}

/// The share of the width that the key leaves. gnuplot's own guess wastes a third of the picture.
double plot_edge(const Plot& plot) {
  std::size_t longest = 0;
  for (const auto& [label, points] : plot.series) longest = std::max(longest, label.size());
  return std::max(0.5, 0.91 - (0.0095 * static_cast<double>(longest)));
}

std::string script_of(Plot& plot, const Styles& styles) {
  std::vector<std::string> lines;
  std::size_t first = 0;
  for (const auto& [label, points] : plot.series) {
    const std::string rows = fmt::format("'{}.csv' skip 1 every ::{}::{}", plot.name, first, first + points.size() - 1);
    first += points.size();
    const std::size_t marker_step = 1 + (points.size() / 16);
    lines.push_back(fmt::format("{} using 1:2 with linespoints {} pointinterval {} title {}", rows, styles.line(label),
                                marker_step, gnuplot_string(label)));
    if (std::ranges::any_of(points, [](const PlotPoint& point) { return point.y.interval.has_value(); })) {
      // The yerrorbars style would paint over the markers.
      lines.push_back(fmt::format("{} using 1:3:(0):($4-$3) with vectors heads size screen 0.004,90 fixed {} notitle",
                                  rows, styles.colour(label)));
    }
  }
  // A key that is taller than the axes would run off the picture in a second column.
  const std::size_t height = std::max<std::size_t>(420, 150 + (20 * plot.series.size()));
  return fmt::format(R"(reset
set encoding utf8
set datafile separator ','
set title {title}
set rmargin at screen {edge:.2f}
set key at screen {edge:.2f}, graph 1 left top Left reverse samplen 3
set border 3
set tics nomirror out
set grid linetype 1 linecolor rgb '#e4e4e4'
set format y '%.10g'
{x}{y}set terminal svg size 760,{height} dynamic noenhanced font 'sans-serif,13' background '#ffffff'
set output '{name}.svg'
plot {lines}
set terminal pdfcairo size 7.6in,{height}/100.0 in noenhanced font 'sans-serif,13'
set output '{name}.pdf'
replot
unset output
)",
                     fmt::arg("title", gnuplot_string(plot.title)), fmt::arg("edge", plot_edge(plot)),
                     fmt::arg("height", height), fmt::arg("x", x_axis(plot)), fmt::arg("y", y_axis(plot)),
                     fmt::arg("name", plot.name), fmt::arg("lines", fmt::format("{}", fmt::join(lines, ", \\\n  "))));
}

void save(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) throw InputError("cannot write {}: {}", path.string(), std::strerror(errno));
}

pid_t start_gnuplot(std::vector<std::string> words, const std::filesystem::path& folder) {
  words.insert(words.begin(), {"gnuplot", "--default-settings"});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const pid_t child = fork();
  if (child != 0) return child;
  setenv("LC_ALL", "C.UTF-8", 1);  // the scripts are UTF-8, of which it complains in a batch job's plain locale
  if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
  _exit(kNotFound);
}

/// The worst exit status.
int run_gnuplot(std::span<Plot* const> plots, const std::filesystem::path& folder) {
  std::vector<std::vector<std::string>> shares(std::min({plots.size(), os::allowed_cpus().size(), kMostProcesses}));
  for (std::size_t index = 0; index < plots.size(); ++index) {
    shares[index % shares.size()].push_back(plots[index]->name + ".gp");
  }
  std::vector<pid_t> children(shares.size());
  std::ranges::transform(shares, children.begin(), [&](const auto& scripts) { return start_gnuplot(scripts, folder); });
  int worst = 0;
  for (const pid_t child : children) {
    int status = 0;
    const bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    worst = std::max(worst, exited ? WEXITSTATUS(status) : 1);
  }
  return worst;
}

}  // namespace

std::string draw_plots(std::span<Plot* const> plots, const std::filesystem::path& folder) {
  const Styles styles(plots);
  for (Plot* plot : plots) {
    save(folder / (plot->name + ".csv"), data_of(*plot));
    save(folder / (plot->name + ".gp"), script_of(*plot, styles));
  }
  const int status = run_gnuplot(plots, folder);
  if (status == kNotFound) {
    return "There are no plots, since gnuplot was not found: install gnuplot-nox with apt, or gnuplot from "
           "conda-forge.";
  }
  if (status != 0)
    return "There are no plots, since gnuplot failed. It must be 5.2 or later, with its cairo terminals.";
  for (Plot* plot : plots) {
    plot->svg = input::read_text_file(folder / (plot->name + ".svg"));
    plot->svg.erase(0, plot->svg.find("<svg"));
  }
  return "";
}

}  // namespace dmebench::report
