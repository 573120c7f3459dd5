#include "model/mutex/mutex_experiment.hpp"

#include <cmath>

#include "model/faults/faulty_site.hpp"
#include "model/message_queue.hpp"
#include "model/mutex/metrics.hpp"
#include "model/mutex/mutex_site.hpp"

namespace dmebench {
namespace {

class CountingLink final : public MutexLink {
 public:
  using MutexLink::MutexLink;
  double sent = 0;

 private:
  void transmit(SiteId /*to*/, MessageType /*type*/, Writer& /*draft*/) override { ++sent; }
};

}  // namespace

MutexExperiment::MutexExperiment(MutexPlan plan) : plan_(std::move(plan)), loads_(plan_) {
  tally_.messages_by_type.resize(plan_.algorithm->message_names.size());
}

Duration MutexExperiment::patience() const {
  // A request and a token may each cross every site before anyone enters.
  const auto crossing = std::min<std::chrono::duration<double>>(plan_.network.longest_delay() * (2.0 * sites() + 8),
                                                                std::chrono::days(1000));
  Duration outages = plan_.algorithm->recovers() ? 2 * plan_.faults.suspect_after : Duration::zero();
  if (plan_.algorithm->kind == MutexClass::one_sided) outages += sites() * plan_.hold;  // a waiting rank is deaf
  for (const Fault& fault : plan_.faults.faults) outages += fault.pause;
  return std::chrono::milliseconds(600) + 2 * plan_.hold + outages + std::chrono::duration_cast<Duration>(crossing);
}

/// Sizes up one site, and takes the others to be like it.
double MutexExperiment::memory_estimate() const {
  constexpr double kAroundEachSite = 1200;
  CountingLink link(sites() - 1, plan_.setup);
  Writer state;
  try {
    const std::unique_ptr<MutexAlgorithm> algorithm = plan_.algorithm->make(link);
    algorithm->save(state);
    algorithm->request();
  } catch (const std::logic_error&) {
    return 0;  // the run will fail in the same way, and name the algorithm
  } catch (const std::runtime_error&) {
    return 0;
  }
  const double at_once = plan_.load.kind == LoadKind::low ? 1 : static_cast<double>(plan_.requesters.size());
  // A site's state may come to be copied into a token and a draft, and a broadcaster's to hold a bit for each site.
  const double each_site = kAroundEachSite + (3 * static_cast<double>(state.bytes().size())) + (link.sent / 4);
  const double heartbeats = plan_.algorithm->recovers() ? std::pow(sites(), 2) : 0;
  return (sites() * each_site) + (((at_once * link.sent) + heartbeats) * MessageQueue::kBytesPerMessage);
}

std::unique_ptr<SiteProgram> MutexExperiment::make_site(SiteId site, Host& host) {
  if (plan_.fallible()) return make_faulty_site(site, plan_, loads_.make(site), host, tally_);
  auto program = std::make_unique<MutexSite>(site, plan_, loads_.make(site), host, tally_);
  if (plan_.algorithm->adapts && plan_.load.kind != LoadKind::high && !plan_.traced) {
    if (!rehearsal_) rehearsal_.emplace(plan_);
    program->go_on_from(rehearsal_->algorithm(site));
  }
  return program;
}

Measurement MutexExperiment::conclude(Ending ending) { return measure(plan_, tally_, ending); }

}  // namespace dmebench
