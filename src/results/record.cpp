#include "results/record.hpp"

#include <fmt/format.h>

#include "dmebench/describe.hpp"

namespace dmebench::inline results {

std::string to_string(Status status) { return describe(status); }

std::string PointKey::name() const {
  return fmt::format("{}/{}/sites:{}/{}:{}", family, algorithm, sites, workload_label, workload);
}

}  // namespace dmebench::inline results
