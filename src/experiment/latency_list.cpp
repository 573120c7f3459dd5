#include "experiment/latency_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace dmebench::inline experiment {
namespace {

using input::Table;
using input::TableRow;

bool has_word(std::string_view heading, const Words& words) {
  return std::ranges::any_of(split(lower_case(heading), " _-./()[]"),
                             [&](const std::string& word) { return words.contains(word); });
}

/// Of a list's columns of numbers, the one that is a typical latency.
std::size_t figure_column(const Table& table, std::size_t header_row, const LatencyLayout& list) {
  const TableRow& header = table.rows()[header_row];
  const TableRows body = TableRows(table.rows()).subspan(header_row + 1);
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < header.cells.size(); ++at) {
    if (at == list.sources || at == list.destinations || header.cells[at].empty()) continue;
    if (has_word(header.cells[at], {"bandwidth", "throughput", "mbps", "gbps", "distance", "km", "hop", "hops"}))
      continue;
    if (std::ranges::any_of(body, [&](const TableRow& row) { return is_figure(row.cell(at)); })) columns.push_back(at);
  }
  if (columns.empty()) throw InputError("{}: this list of pairs has no column of milliseconds", table.where(header));
  const auto prefer = [&](bool wanted, const Words& words) {
    std::vector<std::size_t> kept = columns;
    std::erase_if(kept, [&](std::size_t at) { return has_word(header.cells[at], words) != wanted; });
    if (!kept.empty()) columns = kept;
  };
  prefer(false, {"min", "max", "std", "stddev", "stdev", "mdev", "jitter", "loss"});
  prefer(true, {"rtt", "latency", "delay", "ping", "ms"});
  prefer(true, {"avg", "average", "mean"});
  prefer(true, {"median", "p50"});
  if (columns.size() == 1) return columns.front();
  throw InputError("{}: the latency could be '{}' or '{}'; keep one of those columns", table.where(header),
                   header.cells[columns[0]], header.cells[columns[1]]);
}

/// Completes a list that has a header.
LatencyLayout with_figures(const Table& table, LatencyLayout list) {
  list.figures = figure_column(table, list.first_row - 1, list);
  const std::string& heading = table.rows()[list.first_row - 1].cells[list.figures];
  list.captions = captions_above(table.rows(), list.first_row, std::vector{heading});
  list.description = fmt::format("a list of pairs, by its column '{}'", heading);
  return list;
}

/// "from", "Source region" or "src_dc", but not the "from/to" in a matrix's corner.
std::optional<std::size_t> column_for(const TableRow& row, const Words& own, const Words& other) {
  const auto found = std::ranges::find_if(row.cells, [&](const std::string& cell) {
    return has_word(cell, own) && !has_word(cell, other) && split(cell, " _").size() <= 2;
  });
  return found == row.cells.end() ? std::nullopt : std::optional<std::size_t>(found - row.cells.begin());
}

/// Says whether no place is further from itself than from another, or with `strictly`, as far.
bool has_least_diagonal(TableRows body, bool strictly) {
  for (std::size_t place = 0; place < body.size(); ++place) {
    const double own = figure_in(body[place].cell(place)).value_or(0);
    for (std::size_t other = 0; other < body.size(); ++other) {
      const std::optional<double> figure = figure_in(body[place].cell(other));
      if (other != place && figure && (*figure < own || (strictly && *figure == own))) return false;
    }
  }
  return true;
}

}  // namespace

std::optional<LatencyLayout> headed_list(const Table& table) {
  static const Words kSources{"from", "source", "src", "origin", "sender"};
  static const Words kDestinations{"to", "destination", "dest", "dst", "target", "receiver"};
  const TableRows rows = table.rows();
  for (std::size_t at = 0; at + 1 < std::min(rows.size(), kTitlesSearched); ++at) {
    LatencyLayout list{.first_row = at + 1,
                       .sources = column_for(rows[at], kSources, kDestinations),
                       .destinations = column_for(rows[at], kDestinations, kSources)};
    if (!list.sources || !list.destinations || rows[at + 1].cells.size() > rows[at].cells.size()) continue;
    // A title may say "from" and "to" as well, and a matrix may have a place called "target".
    if (table.separator() == ' ' && std::ranges::none_of(rows[at + 1].cells, is_figure)) continue;
    if (std::ranges::any_of(rows.subspan(at + 1), [&](const TableRow& row) {
          return row.cells != rows[at].cells && row.cell(0) == rows[at].cell(*list.destinations);
        })) {
      continue;
    }
    return with_figures(table, list);
  }
  return std::nullopt;
}

std::optional<LatencyLayout> named_list(const Table& table) {
  const auto [start, body] = rows_of_figures(table.rows(), 2);
  Words places;
  for (const TableRow& row : body) {
    if (!is_name(row.cells[0]) || !is_name(row.cells[1])) return std::nullopt;
    places.insert({place_key(row.cells[0]), place_key(row.cells[1])});
  }
  if (width_of(body) == 3) return bare_list(table.rows(), start);
  const auto is_place = [&](const std::string& heading) { return places.contains(place_key(heading)); };
  if (body.empty() || start == 0 || std::ranges::any_of(table.rows()[start - 1].cells, is_place)) return std::nullopt;
  return with_figures(table, {.first_row = start, .sources = 0, .destinations = 1});
}

bool is_numbered_list(const Table& table, TableRows body) {
  Words ends;
  for (const TableRow& row : body) {
    if (row.cells.size() != 3 || !is_whole(row.cells[0]) || !is_whole(row.cells[1])) return false;
    ends.insert({row.cells[0], row.cells[1]});
  }
  const bool under_numbers = body.size() == 4 && count_up({body[0].cells.begin(), body[0].cells.end()}) &&
                             Words(body[0].cells.begin(), body[0].cells.end()).size() == 3;
  if (body.size() != 3 && !under_numbers) return count_up(ends);
  if (body.size() == 3 ? has_least_diagonal(body, count_up(ends)) : !count_up(ends)) return false;
  throw InputError(
      "{}: this could be a matrix of 3 places, or a list of pairs; label the matrix's rows and columns, or put "
      "from,to,ms above the list",
      table.where(body.front()));
}

LatencyLayout bare_list(TableRows rows, std::size_t body) {
  return {.first_row = body,
          .sources = 0,
          .destinations = 1,
          .figures = 2,
          .captions = captions_above(rows, body, {}),
          .description = "a list of pairs"};
}

}  // namespace dmebench::inline experiment
