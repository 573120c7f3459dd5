#pragma once

#include "model/files/table.hpp"
#include "model/mutex/layout.hpp"

namespace dmebench {

/// Rows under a `site,quorum` header, or with no header a line of members for each site. They must intersect.
Quorums read_quorums(Table table);
/// Rows under a `site,parent` header, or with no header a line for each edge. The result is rooted at site 0.
Tree read_tree(Table table);

}  // namespace dmebench
