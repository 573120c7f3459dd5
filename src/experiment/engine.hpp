#pragma once

#include <memory>
#include <optional>

#include "experiment/experiment.hpp"
#include "results/record.hpp"

namespace dmebench::inline experiment {

struct Outcome {
  Measurement measurement;
  /// It holds every site's findings, a trace among them if one was asked for.
  std::unique_ptr<Experiment> experiment;
  /// The messages and alarms of a simulated run.
  std::uint64_t events = 0;
};

/// Runs the points that it was built with, one repetition at a time.
class Engine : Pinned {
 public:
  virtual ~Engine() = default;

  /// Nothing if the run was interrupted.
  virtual std::optional<Outcome> run(std::size_t point, Trial trial) = 0;
  [[nodiscard]] virtual Provenance provenance() const = 0;
};

/// What every engine records: the date, the build and this machine.
Provenance local_provenance();

/// `failure` is what a site threw, if the ending is `failed`.
std::optional<Outcome> conclude(std::unique_ptr<Experiment> experiment, Ending ending, const std::string& failure);

}  // namespace dmebench::inline experiment
