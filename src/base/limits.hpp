// Input past these is refused at once. docs/files.md lists them for users.
#pragma once

#include <chrono>
#include <cstdint>

#include "dmebench/types.hpp"

namespace dmebench::limits {

inline constexpr SiteId kSites = 1 << 20;
/// A sweep with no --sites goes up to this, or on MPI up to the cores if they are more.
inline constexpr SiteId kUsualSites = 16;
/// Past this, mpirun takes minutes to start on one machine, so the program does not start it unasked.
inline constexpr SiteId kSelfLaunchedRanks = 256;
/// The checker has one bit for the goal of each site.
inline constexpr SiteId kCheckedSites = 32;
/// In a scenario or a diagram.
inline constexpr SiteId kDrawnSites = 64;
inline constexpr std::size_t kDrawnEvents = 200'000;
inline constexpr std::uint64_t kEntries = 1'000'000'000;
inline constexpr std::uint64_t kRepetitions = 10'000;
inline constexpr std::uint64_t kPoints = 100'000;
inline constexpr std::size_t kPlaces = 2000;
/// Checking that every two quorums of a file meet takes a bit for each pair.
inline constexpr SiteId kSitesInQuorumFile = 10'000;
/// Generated quorums have about N^1.5 members in all, which at this N take over a GiB while they are built.
inline constexpr SiteId kSitesWithQuorums = 1 << 18;
/// What one run of a deadlock workload may ask for in all, and the rows of a graph or schedule.
inline constexpr std::uint32_t kLocks = 20'000'000;
inline constexpr std::uint32_t kCheckedLocks = 200;
inline constexpr std::uint32_t kDrawnLocks = 500;
inline constexpr std::uint32_t kResources = 10'000'000;
inline constexpr Duration kDuration = std::chrono::hours(1);
/// Of a table other than a graph or a schedule.
inline constexpr std::size_t kTableRows = 2'000'000;
inline constexpr std::size_t kTableColumns = 100'000;
inline constexpr std::uintmax_t kInputFileBytes = 256 << 20;

}  // namespace dmebench::limits
