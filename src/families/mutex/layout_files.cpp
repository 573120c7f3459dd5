#include "families/mutex/layout_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <set>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace dmebench::mutex {
namespace {

constexpr std::string_view kBetweenSites = " \t,;{}[]()";
constexpr std::string_view kDigits = "0123456789";

/// A row as the file numbers it: the site that it is about, if it says, and the sites that it lists.
struct SiteRow {
  const input::TableRow* row = nullptr;
  std::optional<SiteId> owner;
  std::vector<SiteId> listed;
};
using SiteRows = std::vector<SiteRow>;

std::string joined(std::span<const std::string> cells) { return fmt::to_string(fmt::join(cells, " ")); }

/// Textbooks write site 3 as S3 or P3.
std::string_view without_letter(std::string_view word) {
  const bool lettered = word.size() > 1 && std::isalpha(static_cast<unsigned char>(word.front())) != 0 &&
                        word.find_first_not_of(kDigits, 1) == std::string_view::npos;
  return word.substr(lettered ? 1 : 0);
}

/// A line as the number that ends its label, as in "3:", "Site 3:" or "R3 =", and the words after that.
std::pair<std::optional<std::string>, std::vector<std::string>> labelled_words(const input::TableRow& row) {
  const std::string line = joined(row.cells);
  const std::size_t mark = line.find_first_of(":=");
  std::vector<std::string> words = split(line.substr(mark + 1), kBetweenSites);
  std::erase_if(words, [](const std::string& word) { return word == "->" || word == "--"; });
  if (mark == std::string::npos) return {std::nullopt, words};
  const std::vector<std::string> label = split(line.substr(0, mark), " _()[]");
  return {label.empty() ? "" : label.back(), words};
}

class SiteReader {
 public:
  SiteReader(const input::Table& table, SiteId limit) : table_(&table), limit_(limit) {}

  [[nodiscard]] SiteRow row_of(const input::TableRow& row, const std::optional<std::string>& owner,
                               const std::vector<std::string>& words) const {
    const std::string where = table_->where(row);
    const auto site = [&](std::string_view word) {
      return input::parse_site_cell(without_letter(word), where, limit_);
    };
    SiteRow sites{.row = &row, .owner = owner ? std::optional(site(*owner)) : std::nullopt};
    std::ranges::transform(words, std::back_inserter(sites.listed), site);
    return sites;
  }

  /// Without a header, the rows from the first that starts with a site. Those above it are titles.
  [[nodiscard]] SiteRows rows_below_titles(bool (*is_nobody)(const std::string&) = nullptr) const {
    const auto is_site = [](std::string_view word) { return to_number(without_letter(word)).has_value(); };
    SiteRows rows;
    for (const input::TableRow& row : table_->rows()) {
      auto [owner, words] = labelled_words(row);
      if (is_nobody != nullptr) std::erase_if(words, is_nobody);
      const bool is_title = (owner && !is_site(*owner)) || (words.empty() ? !owner : !is_site(words.front()));
      if (!rows.empty() || !is_title) rows.push_back(row_of(row, owner, words));
    }
    return rows;
  }

 private:
  const input::Table* table_;
  SiteId limit_;
};

/// 1 if no row names site 0. Rows that go by their position must also name the last site, which shows where they start.
SiteId first_number(const SiteRows& rows) {
  SiteId highest = 0;
  for (const SiteRow& row : rows) {
    if (row.owner == 0 || std::ranges::count(row.listed, 0) > 0) return 0;
    for (const SiteId site : row.listed) highest = std::max(highest, site);
  }
  return rows.front().owner || highest == std::ssize(rows) ? 1 : 0;
}

/// Gives each row an owner, and numbers the sites from 0.
SiteRows from_zero(SiteRows rows, SiteId first) {
  for (SiteRow& row : rows) {
    row.owner = row.owner ? *row.owner - first : static_cast<SiteId>(&row - rows.data());
    for (SiteId& site : row.listed) site -= first;
  }
  return rows;
}

void note_renumbering(const input::Table& table, SiteId first, std::size_t sites, std::vector<std::string>& notes) {
  if (first == 0) return;
  notes.push_back(fmt::format("{}: sites 1 to {} are renumbered 0 to {}", table.name(), sites, sites - 1));
}

SiteRows headed_quorums(const input::Table& table, const SiteReader& reader) {
  const std::size_t site = *table.column("site");
  const auto named = table.column("quorum") ? table.column("quorum") : table.column("members");
  SiteRows rows;
  for (const input::TableRow& row : table.rows()) {
    std::vector<std::string> members;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const bool unheaded = table.header().cell(column).empty() && column > named;
      if (named ? column == named || unheaded : column != site) members.push_back(row.cells[column]);
    }
    rows.push_back(reader.row_of(row, std::string(row.cell(site)), split(joined(members), kBetweenSites)));
  }
  return rows;
}

bool is_no_parent(const std::string& word) {
  return word.empty() || word == "-" || word == "-1" || lower_case(word) == "none" || lower_case(word) == "null";
}

SiteRows headed_tree(const input::Table& table, const SiteReader& reader) {
  const std::size_t site = table.column("site") ? *table.column("site") : *table.column("child");
  const std::size_t parent = *table.column("parent");
  SiteRows rows;
  for (const input::TableRow& row : table.rows()) {
    std::vector<std::string> parents{std::string(row.cell(parent))};
    std::erase_if(parents, is_no_parent);
    rows.push_back(reader.row_of(row, std::string(row.cell(site)), parents));
  }
  return rows;
}

/// Says whether every site lists those that list it, as neighbours do.
bool is_mutual(const SiteRows& rows) {
  std::set<std::pair<SiteId, SiteId>> pairs;
  for (const SiteRow& row : from_zero(rows, first_number(rows))) {
    for (const SiteId site : row.listed) pairs.emplace(*row.owner, site);
  }
  return std::ranges::all_of(
      pairs, [&](const auto& pair) { return pair.first != pair.second && pairs.contains({pair.second, pair.first}); });
}

/// Bare lines are each site's neighbours in order, a matrix of 0 and 1, or a site and then those that it is joined to.
/// No tree can be read in two of these ways.
SiteRows with_owners(SiteRows rows, const input::Table& table) {
  if (rows.front().owner || is_mutual(rows)) return rows;
  const bool is_matrix = rows.size() > 2 && std::ranges::all_of(rows, [&](const SiteRow& row) {
                           return row.listed.size() == rows.size() && std::ranges::max(row.listed) <= 1;
                         });
  for (SiteRow& row : rows) {
    if (row.owner || row.listed.empty()) continue;
    const std::vector<SiteId> cells = std::exchange(row.listed, {});
    row.owner = is_matrix ? static_cast<SiteId>(&row - rows.data()) : cells.front();
    for (SiteId at = 0; at < std::ssize(cells); ++at) {
      if (is_matrix ? cells[at] == 1 : at > 0) row.listed.push_back(is_matrix ? at : cells[at]);
    }
  }
  const auto longer = std::ranges::find_if(rows, [](const SiteRow& row) { return row.listed.size() > 1; });
  if (is_matrix || longer == rows.end() || is_mutual(rows)) return rows;
  throw InputError("{}: a row must be a site and its parent, or list neighbours that each list the site in turn",
                   table.where(*longer->row));
}

using Neighbours = std::vector<std::vector<SiteId>>;

/// Under a header, two sites that name each other are each other's parent, and not one edge given twice.
Neighbours join(const SiteRows& rows, bool directed, const input::Table& table, SiteId first) {
  SiteId highest = 0;
  for (const SiteRow& row : rows) {
    highest = std::max({highest, *row.owner, row.listed.empty() ? 0 : std::ranges::max(row.listed)});
  }
  Neighbours neighbours(highest + 1);
  boost::disjoint_sets_with_storage<> parts(neighbours.size());
  std::set<std::pair<SiteId, SiteId>> edges;
  for (const SiteRow& row : rows) {
    const SiteId site = *row.owner;
    for (const SiteId other : row.listed) {
      if (other == site || (!directed && !edges.insert(std::minmax(site, other)).second)) continue;
      if (parts.find_set<std::size_t>(site) == parts.find_set<std::size_t>(other)) {
        throw InputError("{}: the edge between sites {} and {} closes a cycle, so this is not a tree",
                         table.where(*row.row), first + site, first + other);
      }
      parts.union_set<std::size_t>(site, other);
      neighbours[site].push_back(other);
      neighbours[other].push_back(site);
    }
  }
  return neighbours;
}

Tree root_at_first_site(const Neighbours& neighbours, const input::Table& table, SiteId first) {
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
    throw InputError("{}: site {} is not connected to site {}; sites are numbered from 0 or 1, with no gaps",
                     table.name(), first + (cut_off - tree.begin()), first);
  }
  return tree;
}

}  // namespace

Quorums read_quorums(input::Table table, std::vector<std::string>& notes) {
  const bool headed = table.try_header({"site", "quorum"}) || table.try_header({"site", "members"}) ||
                      (table.separator() != ' ' && table.try_header({"site"}));
  const SiteReader reader(table, limits::kSitesInQuorumFile);
  const SiteRows rows = headed ? headed_quorums(table, reader) : reader.rows_below_titles();
  if (rows.empty()) throw InputError("{}: no row gives a quorum of site numbers", table.name());
  const SiteId first = first_number(rows);
  Quorums quorums;
  for (const SiteRow& row : from_zero(rows, first)) {
    if (*row.owner >= limits::kSitesInQuorumFile) {
      throw InputError("{}: the limit is {} sites", table.where(*row.row), limits::kSitesInQuorumFile);
    }
    if (*row.owner >= std::ssize(quorums)) quorums.resize(*row.owner + 1);
    std::ranges::copy(row.listed, std::back_inserter(quorums[*row.owner]));
  }
  require_intersecting(quorums, table.name(), first);
  note_renumbering(table, first, quorums.size(), notes);
  return quorums;
}

Tree read_tree(input::Table table, std::vector<std::string>& notes) {
  const bool headed = table.try_header({"site", "parent"}) || table.try_header({"child", "parent"});
  const SiteReader reader(table, limits::kSites);
  SiteRows rows = headed ? headed_tree(table, reader) : reader.rows_below_titles(is_no_parent);
  if (rows.empty()) throw InputError("{}: no row gives a site and its parent as numbers", table.name());
  rows = with_owners(std::move(rows), table);
  const SiteId first = first_number(rows);
  Tree tree = root_at_first_site(join(from_zero(std::move(rows), first), headed, table, first), table, first);
  note_renumbering(table, first, tree.size(), notes);
  return tree;
}

}  // namespace dmebench::mutex
