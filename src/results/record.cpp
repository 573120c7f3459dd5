#include "results/record.hpp"

#include <fmt/format.h>

#include "dmebench/describe.hpp"

namespace dmebench::inline results {

std::string to_string(Status status) { return describe(status); }

std::string PointKey::name() const {
  return fmt::format("{}/{}/sites:{}/{}:{}", family, algorithm, sites, workload_label, workload);
}

std::string clock_error_name(std::string_view figure) {
  return std::string(figure.substr(0, figure.rfind('_'))) + "_clock_error_us";
}

}  // namespace dmebench::inline results
