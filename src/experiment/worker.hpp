#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "results/record.hpp"

namespace dmebench::inline experiment {

/// A point's repetitions from `first` on. A task may give only the first few of them.
struct Assignment {
  std::size_t point = 0;
  int first = 0;
};

using Task = std::function<std::vector<Measurement>(Assignment)>;

/// A thread or a rank that simulates one point at a time.
class Worker : Pinned {
 public:
  virtual ~Worker() = default;

  virtual void begin(Assignment assignment) = 0;
  /// It does not block. It throws std::bad_alloc if the task did.
  virtual std::optional<std::vector<Measurement>> take_result() = 0;
};

using Workers = std::vector<std::unique_ptr<Worker>>;

/// Each runs `task` on a thread of its own.
Workers thread_workers(std::size_t count, const Task& task);

}  // namespace dmebench::inline experiment
