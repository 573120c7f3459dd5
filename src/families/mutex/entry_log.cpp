#include "families/mutex/entry_log.hpp"

#include <algorithm>

namespace dmebench::mutex {

void EntryBins::Bin::merge(const Bin& other) {
  entries += other.entries;
  first = std::min(first, other.first);
  last = std::max(last, other.last);
}

void EntryBins::add(Duration time) {
  constexpr Duration::rep kMostBins = 4096;
  while (time / width >= kMostBins) widen();
  const auto index = static_cast<std::size_t>(std::max<Duration::rep>(time / width, 0));
  if (index >= bins.size()) bins.resize(index + 1);
  bins[index].merge({1, time, time});
}

void EntryBins::widen() {
  std::vector<Bin> wider((bins.size() + 1) / 2);
  for (std::size_t index = 0; index < bins.size(); ++index) wider[index / 2].merge(bins[index]);
  bins = std::move(wider);
  width *= 2;
}

void EntryBins::merge(EntryBins other) {
  while (width != other.width) (width < other.width ? *this : other).widen();
  bins.resize(std::max(bins.size(), other.bins.size()));
  for (std::size_t index = 0; index < other.bins.size(); ++index) bins[index].merge(other.bins[index]);
}

void EntryLog::merge(const EntryLog& other) {
  timeline.merge(other.timeline);
  tenures.insert(tenures.end(), other.tenures.begin(), other.tenures.end());
  long_waits.insert(long_waits.end(), other.long_waits.begin(), other.long_waits.end());
  late_arrivals += other.late_arrivals;
  late_arrivals_served_at = std::max(late_arrivals_served_at, other.late_arrivals_served_at);
}

}  // namespace dmebench::mutex
