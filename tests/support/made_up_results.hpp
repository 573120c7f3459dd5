// Results with chosen figures, for testing what is made of them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace dmebench::test {

using Figures = std::map<std::string, double>;

inline ResultSet empty_results() {
  return {.engine = "mpi",
          .settings = {{"hold", "10us"}, {"seed", "1"}},
          .provenance = {
              .date = "2027-01-01T00:00:00Z", .commit = "abc", .processor = "CPU", .hosts = {"a", "a"}, .cores = 2}};
}

inline PointKey mutex_point(const std::string& algorithm, SiteId sites = 4, const std::string& load = "high") {
  return {"mutex", algorithm, sites, load, "load"};
}

/// Adds repetitions whose throughputs rise in steps of 1% and centre on `throughput`. Returns the first.
inline Measurement& add_point(ResultSet& results, const PointKey& point, double throughput, Figures figures = {},
                              int repetitions = 9) {
  for (int repetition = 0; repetition < repetitions; ++repetition) {
    figures["throughput_per_s"] = throughput * (1 + ((repetition - ((repetitions - 1) / 2.0)) / 100));
    results.records.push_back({point, repetition, {.iterations = 100, .seconds = 0.5, .figures = figures}});
  }
  return results.records[results.records.size() - repetitions].measurement;
}

}  // namespace dmebench::test
