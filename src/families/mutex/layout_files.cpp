#include "families/mutex/layout_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace dmebench::mutex {
namespace {

constexpr std::string_view kBetweenSites = " \t,;{}[]()";

std::string joined(std::span<const std::string> cells) { return fmt::to_string(fmt::join(cells, " ")); }

SiteId site_in(std::string_view word, const input::Table& table, const input::TableRow& row, SiteId limit) {
  return input::parse_site_cell(word, table.where(row), limit);
}

/// Without a header, the rows from the first that starts with a number. Those above it are titles.
std::span<const input::TableRow> rows_below_titles(const input::Table& table) {
  const auto first = std::ranges::find_if(table.rows(), [](const input::TableRow& row) {
    const std::vector<std::string> words = split(joined(row.cells), " \t,;{}[]():");
    return !words.empty() && to_number(words.front());
  });
  return {first, table.rows().end()};
}

/// A row as the site that it is for and that site's members.
std::pair<std::string, std::string> quorum_row(const input::Table& table, const input::TableRow& row,
                                               std::size_t position) {
  if (const auto site = table.column("site")) {
    std::vector<std::string> members;
    const auto named = table.column("quorum") ? table.column("quorum") : table.column("members");
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const bool unheaded = table.header().cell(column).empty() && column > named;
      if (named ? column == named || unheaded : column != site) members.push_back(row.cells[column]);
    }
    return {std::string(row.cell(*site)), joined(members)};
  }
  const std::string line = joined(row.cells);
  const std::size_t colon = line.find(':');
  if (colon == std::string::npos) return {std::to_string(position), line};
  return {line.substr(0, colon), line.substr(colon + 1)};
}

/// A row as a site and its parent, which is empty for the root.
std::pair<std::string, std::string> tree_row(const input::Table& table, const input::TableRow& row) {
  std::vector<std::string> ends = split(joined(row.cells), kBetweenSites);
  if (const auto parent = table.column("parent")) {
    const std::size_t site = table.column("site") ? *table.column("site") : *table.column("child");
    ends = {std::string(row.cell(site)), std::string(row.cell(*parent))};
  }
  if (ends.size() > 2) throw InputError("{}: a row must be a site and its parent", table.where(row));
  ends.resize(2);
  if (ends[1] == "-" || ends[1] == "-1" || lower_case(ends[1]) == "none" || ends[1] == ends[0]) ends[1].clear();
  return {ends[0], ends[1]};
}

Tree root_at_first_site(const std::vector<std::vector<SiteId>>& neighbours, const input::Table& table) {
  constexpr SiteId kUnreached = -1;
  Tree tree(neighbours.size(), kUnreached);
  tree[0] = 0;
  for (std::vector<SiteId> frontier{0}; !frontier.empty();) {
    const SiteId site = frontier.back();
    frontier.pop_back();
    for (const SiteId next : neighbours[site]) {
      if (tree[next] != kUnreached) continue;
      tree[next] = site;
      frontier.push_back(next);
    }
  }
  if (const auto cut_off = std::ranges::find(tree, kUnreached); cut_off != tree.end()) {
    throw InputError("{}: site {} is not connected to site 0; sites are numbered from 0", table.name(),
                     cut_off - tree.begin());
  }
  return tree;
}

}  // namespace

Quorums read_quorums(input::Table table) {
  const bool headed = table.try_header({"site", "quorum"}) || table.try_header({"site", "members"}) ||
                      (table.separator() != ' ' && table.try_header({"site"}));
  Quorums quorums;
  std::size_t position = 0;
  for (const input::TableRow& row : headed ? table.rows() : rows_below_titles(table)) {
    const auto [owner, members] = quorum_row(table, row, position++);
    const SiteId site = site_in(owner, table, row, limits::kSitesInQuorumFile);
    if (site >= std::ssize(quorums)) quorums.resize(site + 1);
    for (const std::string& member : split(members, kBetweenSites)) {
      quorums[site].push_back(site_in(member, table, row, limits::kSitesInQuorumFile));
    }
  }
  if (quorums.empty()) throw InputError("{}: no row gives a quorum of site numbers", table.name());
  require_intersecting(quorums, table.name());
  return quorums;
}

Tree read_tree(input::Table table) {
  const bool headed = table.try_header({"site", "parent"}) || table.try_header({"child", "parent"});
  std::vector<std::vector<SiteId>> neighbours;
  // A tree has at most one site more than it has edges.
  const auto most_sites = static_cast<SiteId>(std::min<std::size_t>(table.rows().size() + 2, limits::kSites));
  boost::disjoint_sets_with_storage<> parts(most_sites);
  for (const input::TableRow& row : headed ? table.rows() : rows_below_titles(table)) {
    const auto [child_text, parent_text] = tree_row(table, row);
    const SiteId child = site_in(child_text, table, row, most_sites);
    const SiteId parent = parent_text.empty() ? child : site_in(parent_text, table, row, most_sites);
    neighbours.resize(std::max<std::size_t>(neighbours.size(), std::max(child, parent) + 1));
    if (child == parent) continue;
    if (parts.find_set<std::size_t>(child) == parts.find_set<std::size_t>(parent)) {
      throw InputError("{}: the edge between sites {} and {} closes a cycle, so this is not a tree", table.where(row),
                       child, parent);
    }
    parts.union_set<std::size_t>(child, parent);
    neighbours[child].push_back(parent);
    neighbours[parent].push_back(child);
  }
  if (neighbours.empty()) throw InputError("{}: no row gives a site and its parent as numbers", table.name());
  return root_at_first_site(neighbours, table);
}

}  // namespace dmebench::mutex
