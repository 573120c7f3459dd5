#include "model/record.hpp"

#include <fmt/format.h>

#include "dmebench/describe.hpp"

namespace dmebench {

std::string to_string(Status status) { return describe(status); }

std::string PointKey::name() const {
  return fmt::format("{}/{}/sites:{}/{}:{}", family, algorithm, sites, family == "mutex" ? "load" : "workload",
                     workload);
}

}  // namespace dmebench
