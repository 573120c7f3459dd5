#include "experiment/worker.hpp"

#include <future>

namespace dmebench::inline experiment {
namespace {

class ThreadWorker final : public Worker {
 public:
  explicit ThreadWorker(Task task) : task_(std::move(task)) {}

  void begin(Assignment assignment) override { result_ = std::async(std::launch::async, std::cref(task_), assignment); }
  std::optional<std::vector<Measurement>> take_result() override {
    if (result_.wait_for(Duration::zero()) != std::future_status::ready) return std::nullopt;
    return result_.get();
  }

 private:
  Task task_;
  std::future<std::vector<Measurement>> result_;
};

}  // namespace

Workers thread_workers(std::size_t count, const Task& task) {
  Workers workers;
  while (workers.size() < count) workers.push_back(std::make_unique<ThreadWorker>(task));
  return workers;
}

}  // namespace dmebench::inline experiment
