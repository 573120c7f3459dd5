#include "engines/mpi/waiter.hpp"

#include <sched.h>
#include <sys/prctl.h>

#include <thread>

namespace dmebench::mpi {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongIdle = 2ms;

}  // namespace

Waiter::Waiter(const Topology& topology, const Doorbells& bells, Mailbox& mailbox)
    : topology_(&topology), bells_(&bells), mailbox_(&mailbox) {
  prctl(PR_SET_TIMERSLACK, 1);  // by default a sleep may end 50 us late
  if (topology.crowded(topology.self(), topology.size())) {
    // A rank that is woken then waits for its waker to sleep, and does not cost two more switches by cutting in.
    const sched_param no_priority{};
    sched_setscheduler(0, SCHED_BATCH, &no_priority);
  }
}

void Waiter::join(SiteId sites, bool blocking) {
  const SiteId self = topology_->self();
  sites_ = sites;
  meter_.prepare(topology_->cpu_of(self) == self ? &topology_->bindings()[self] : nullptr);
  spins_ = !topology_->crowded(self, sites);
  bool all_seated = true;
  for (SiteId site = 0; site < sites; ++site) all_seated = all_seated && bells_->seats(site);
  if (!spins_ && all_seated && !blocking) scheduler_.emplace(*bells_, *topology_, sites);
}

void Waiter::open() const {
  if (scheduler_) CoreScheduler::open(*bells_, *topology_, sites_);
}

void Waiter::close() const {
  if (scheduler_) CoreScheduler::close(*bells_, sites_);
}

void Waiter::await_opening() const {
  if (scheduler_) scheduler_->await_turn();
  mailbox_->set_ringing(scheduler_.has_value());
}

void Waiter::leave() {
  scheduler_.reset();
  sites_ = 0;
  mailbox_->set_ringing(true);
}

void Waiter::wait(const RunClock& clock, Duration deadline, Duration waiting_since, Duration idle_for) {
  if (scheduler_) {
    if (may_have_mail()) give_way(clock);  // MPI has not handed it over yet, and may need the sender to run
    else scheduler_->wait(clock, {deadline, waiting_since, mailbox_->sent()});
  } else if (!spins_ && idle_for > kLongIdle && deadline - kLongIdle > clock.now()) {
    std::this_thread::sleep_for(20us);  // a sender on another host cannot wake this rank
  } else if (!spins_ || idle_for > kLongIdle) {
    sched_yield();
  }
}

void Waiter::give_way(const RunClock& clock) {
  if (scheduler_ && !bells_->seat(topology_->self()).dismissed) scheduler_->give_way(clock);
  else if (!spins_) sched_yield();
}

Letter Waiter::await_letter(bool may_sleep) {
  const SiteId self = topology_->self();
  // Every sender rings site 0 only if all share its host. Any other site hears only from site 0.
  const bool will_be_rung = bells_->seats(self) && (self != 0 || topology_->host_count(topology_->size()) == 1);
  for (const Duration began = local_time();;) {
    if (const std::optional<Letter> letter = mailbox_->receive()) return *letter;
    mailbox_->advance_sends();
    const Duration waited = local_time() - began;
    if (!may_sleep || mailbox_->busy() || (will_be_rung ? bells_->seat(self).has_mail() : waited < 200us)) {
      sched_yield();
    } else if (will_be_rung) {
      Doorbells::Seat& seat = bells_->seat(self);
      seat.listener = self;
      // The timeout is for a sender that could not map the doorbells.
      bells_->sleep(self == 0 ? 10ms : 1000ms, [&] { return seat.has_mail(); });
      seat.listener = Doorbells::kNobody;
    } else {
      std::this_thread::sleep_for(std::min<Duration>(waited / 4, kLongIdle));
    }
  }
}

}  // namespace dmebench::mpi
