// `dmebench check`, for deadlock methods.
#pragma once

#include "cli/deadlock_options.hpp"
#include "engines/check/search.hpp"

namespace dmebench {

/// Whether --algorithms asks for deadlock methods.
bool names_deadlock_methods(const OptionText& names);

/// Checks the built-in cases, or the one that `options` give, and prints the table.
Exit check_deadlock_methods(const std::string& names, const std::vector<SiteId>& sizes, const DeadlockOptions& options,
                            const SearchOptions& search);

}  // namespace dmebench
