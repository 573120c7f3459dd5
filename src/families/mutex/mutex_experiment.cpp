#include "families/mutex/mutex_experiment.hpp"

#include <cmath>

#include "experiment/faults/filters.hpp"
#include "experiment/message_queue.hpp"
#include "families/mutex/metrics.hpp"
#include "families/mutex/mutex_experiment.hpp"
#include "families/mutex/mutex_site.hpp"

namespace dmebench::mutex {
namespace {

struct CountingOutbox {
  static constexpr std::size_t kHeadroom = 0;
  void send(SiteId /*to*/, MessageType /*type*/, Writer& /*draft*/) { ++sent; }

  double sent = 0;
};

}  // namespace

MutexExperiment::MutexExperiment(MutexPlan plan) : plan_(std::move(plan)), loads_(plan_) {
  tally_.messages.resize(tally_.phases.size() * plan_.algorithm->message_names.size());
}

Duration MutexExperiment::patience() const {
  // A request and a token may each cross every site before anyone enters.
  const auto crossing = std::min<std::chrono::duration<double>>(plan_.network.longest_delay() * (2.0 * sites() + 8),
                                                                std::chrono::days(1000));
  Duration outages = plan_.algorithm->recovers() ? 2 * plan_.faults.suspect_after : Duration::zero();
  if (plan_.algorithm->kind == MutexClass::one_sided) outages += sites() * plan_.hold;  // a waiting rank is deaf
  for (const faults::Fault& fault : plan_.faults.faults) outages += fault.pause;
  return std::chrono::milliseconds(600) + 2 * plan_.hold + outages + std::chrono::duration_cast<Duration>(crossing);
}

/// Sizes up one site, and takes the others to be like it.
double MutexExperiment::memory_estimate() const {
  constexpr double kAroundEachSite = 1200;
  CountingOutbox outbox;
  Writer state;
  try {
    LockNode node(*plan_.algorithm, sites() - 1, plan_.setup, outbox);
    node.save(state);
    node.request();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return 0;  // the run will fail in the same way, and name the algorithm
  }
  const double at_once = plan_.load.kind == LoadKind::low ? 1 : static_cast<double>(plan_.requesters.size());
  // A site's state may come to be copied into a token and a draft, and a broadcaster's to hold a bit for each site.
  const double each_site = kAroundEachSite + (3 * static_cast<double>(state.bytes().size())) + (outbox.sent / 4);
  const double heartbeats = plan_.algorithm->recovers() ? std::pow(sites(), 2) : 0;
  return (sites() * each_site) + (((at_once * outbox.sent) + heartbeats) * MessageQueue::kBytesPerMessage);
}

std::unique_ptr<SiteProgram> MutexExperiment::make_site(SiteId site, Host& host) {
  const auto make = [&](Host& own) {
    return std::make_unique<MutexSite>(site, plan_, loads_.make(site, own), own, tally_);
  };
  if (plan_.fallible()) {
    return faults::with_filters({site, sites(), &plan_.faults, &tally_.faults}, plan_.algorithm->recovers(), host,
                                make);
  }
  auto program = make(host);
  if (plan_.is_warm_started()) {
    if (warm_start_.empty()) warm_start_ = warm_start(plan_);
    program->go_on_from(Reader(std::exchange(warm_start_[site], {}).bytes()));
  }
  return program;
}

Measurement MutexExperiment::conclude(Ending ending) { return measure(plan_, tally_, ending); }

}  // namespace dmebench::mutex
