// --quorums and --tree files. Sites may be numbered from 1, which adds to `notes`. docs/files.md has the forms.
#pragma once

#include "families/mutex/layout.hpp"
#include "input/table.hpp"

namespace dmebench::mutex {

/// Rows under a `site,quorum` header, or with no header a line of members for each site. They must intersect.
Quorums read_quorums(input::Table table, std::vector<std::string>& notes);
/// Rows under a `site,parent` header, or with no header a line for each edge or for each site's neighbours. The result
/// is rooted at site 0.
Tree read_tree(input::Table table, std::vector<std::string>& notes);

}  // namespace dmebench::mutex
