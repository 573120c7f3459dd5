// Each algorithm's handlers with no engine, load or measuring round them.
#include <benchmark/benchmark.h>

#include "families/deadlock/catalogue.hpp"
#include "families/deadlock/check/stepped_deadlock.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/setup_options.hpp"
#include "families/mutex/untimed_sites.hpp"

namespace dmebench::bench {
namespace {

constexpr SiteId kSites = 16;

/// An iteration is one lone entry, by each site in turn.
void lone_entries(benchmark::State& state, const MutexInfo* algorithm) {
  const Setup setup = mutex::SetupOptions().make_setup(*algorithm, kSites);
  mutex::UntimedSites sites(*algorithm, setup);
  double messages = 0;
  for (SiteId turn = 0; state.KeepRunning(); turn = (turn + 1) % kSites) {
    auto& node = sites[turn];
    for (node.request(); node.state() != LockState::executing && sites.deliver_one();) ++messages;
    node.release();
  }
  state.counters["messages"] = benchmark::Counter(messages, benchmark::Counter::kAvgIterations);
}

/// An iteration takes a ring of processes from their first locks to their end, with the lock managers' work.
void one_ring(benchmark::State& state, const DeadlockInfo* method) {
  using namespace deadlock;
  const WorkloadShape ring{.kind = WorkloadKind::ring, .model = method->handles_and ? WaitModel::all : WaitModel::any};
  const auto deployment = std::make_shared<Deployment>(std::make_shared<Workload>(make_workload(ring, kSites)), kSites);
  const DeadlockPlan plan{.method = method, .deployment = deployment, .restarts = false};
  while (state.KeepRunning()) {
    SteppedDeadlock system(plan);
    for (Random random; !system.finished();) {
      const std::vector<SteppedDeadlock::Move> moves = system.moves();
      system.make(moves.at(random.below(moves.size())));
    }
  }
}

}  // namespace
}  // namespace dmebench::bench

int main(int argc, char** argv) {
  using namespace dmebench;
  for (const MutexInfo* algorithm : mutex::select_mutexes("all,recovering")) {
    benchmark::RegisterBenchmark(("handlers/" + algorithm->name).c_str(), bench::lone_entries, algorithm);
  }
  for (const DeadlockInfo* method : deadlock::deadlock_methods()) {
    if (method->by_name_only) continue;  // it would leave the ring deadlocked
    benchmark::RegisterBenchmark(("handlers/" + method->name).c_str(), bench::one_ring, method);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
}
