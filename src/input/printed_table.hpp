// Tables as Markdown writes them, and as psql and mysql print them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "input/table.hpp"

namespace dmebench::input {

/// Says whether the text has a ruled table, or the records of psql's \x or mysql's \G.
bool has_printed_table(std::string_view text);

/// The lines above the first table as one cell each, and then each table's header and rows. An InputError, starting
/// with `name`, if a footer counts other rows than were read.
std::vector<TableRow> printed_rows(std::string_view name, std::string_view text);

/// The count in a footer: "(2 rows)", "2 rows in set (0.00 sec)" or "Empty set (0.00 sec)".
std::optional<std::size_t> footer_count(std::string_view line);

/// "**ash**", "`ash`" or "[ash](link)" as "ash".
std::string_view without_markup(std::string_view cell);

}  // namespace dmebench::input
