#include "families/mutex/mutex_site.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace dmebench::mutex {
namespace {

std::string what_it_waits_for(const MutexAlgorithm& algorithm) {
  const std::optional<Awaited> awaited = algorithm.awaited();
  if (!awaited) return fmt::format("waits with {:.200}", join_fields(algorithm.state()));
  if (awaited->from.empty()) return "waits for " + awaited->what;
  return fmt::format("waits for {} from site {}", awaited->what, format_site_list(awaited->from));
}

}  // namespace

MutexSite::MutexSite(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally)
    : plan_(&plan),
      host_(&host),
      memory_(host.remote_memory()),
      load_(std::move(load)),
      recorder_(site, tally),
      fault_recorder_(plan.fallible() ? std::make_unique<FaultRecorder>(site, plan.faults, tally.entry_log) : nullptr),
      tracer_(plan.traced ? std::make_unique<Tracer>(tally.trace, plan.algorithm->message_names,
                                                     plan.algorithm->message_fields, site)
                          : nullptr),
      node_(*plan.algorithm, site, plan.setup, *this) {}

void MutexSite::start() {
  if (tracer_) {
    mark(EventKind::start);
    trace_state();
  }
  if (load_->start()) request();
  node_.start();
  settle();
}

// The way from one message to the next is timed, so it is one function's code, with all that is rare kept out of it.
[[gnu::flatten]] void MutexSite::on_message(SiteId from, Bytes message) {
  const MessageType type = Piggyback::type_in(message);
  monitor_.learn(message);
  recorder_.handled(monitor_.latest().phase);
  if (tracer_) trace_message(EventKind::receive, from, type, message);
  if (monitor_.latest().phase == kOver && plan_->algorithm->restless) return;  // retires the token
  node_.receive(from, type, message.subspan(kHeadroom));
  settle();
  load_->heard();
}

[[gnu::flatten]] void MutexSite::on_alarm() {
  if (inside_) leave(host_->now());
  else request();
  settle();
}

void MutexSite::on_signal(std::uint64_t value) {
  if (!load_->take_over(value)) return;
  if (recorder_.summary().crashed) return load_->hand_over();
  request();
  settle();
}

void MutexSite::request() {
  const Duration now = host_->now();
  const Duration arrived = load_->take_arrival(monitor_.latest(), now);
  recorder_.requesting(monitor_.latest().phase, arrived, now);
  if (tracer_) trace(EventKind::request, now);
  node_.request();
  recorder_.requested(node_.state() == LockState::executing);
}

void MutexSite::settle() {
  if (node_.state() == LockState::executing && !inside_) enter();
  if (tracer_) trace_state();
}

void MutexSite::enter() {
  inside_ = true;
  if (memory_ != nullptr) [[unlikely]] {
    memory_->read_protected(std::as_writable_bytes(std::span(&monitor_.latest(), 1)));
  }
  const Duration now = host_->now();
  recorder_.entering(monitor_, now);
  monitor_.enter();
  if (tracer_) trace(EventKind::enter, now);
  if (fault_recorder_)
    fault_recorder_->entered(recorder_.visit(), monitor_.number(), load_->is_uncontested(recorder_.visit()));

  const bool running = !fault_recorder_ || host_->acquired();
  if (running && plan_->hold == Duration::zero()) leave(now);
  else if (memory_ == nullptr) host_->set_alarm(now + plan_->hold);
  else hold_without_alarm(now + plan_->hold);
}

/// If the run were cut short now, an alarm would never ring, and the others would block in MPI for ever.
void MutexSite::hold_without_alarm(Duration until) {
  constexpr Duration kWorthPausing = std::chrono::microseconds(50);
  Duration now = host_->now();
  for (; now < until; now = host_->now()) {
    if (until - now > kWorthPausing) memory_->pause();
  }
  leave(now);
}

void MutexSite::leave(Duration now) {
  inside_ = false;
  monitor_.leave(recorder_.visit().requested, now);
  load_->leaving(monitor_.latest());
  if (tracer_) trace(EventKind::leave, now);
  if (fault_recorder_) fault_recorder_->left(recorder_.visit(), now);
  if (memory_ != nullptr) [[unlikely]] {
    memory_->write_protected(std::as_bytes(std::span(&monitor_.latest(), 1)));
  }
  node_.release();

  // The next site is on its way in by now, so the bookkeeping delays nobody.
  recorder_.left(now);
  recorder_.keep(load_->left(recorder_.visit(), monitor_.latest()));
}

Progress MutexSite::progress() const {
  return {.completed = monitor_.entries(),
          .ceiling = monitor_.number(),
          .waiting_since = node_.state() == LockState::requesting ? recorder_.visit().requested : kNever,
          .done = idle() && load_->exhausted()};
}

void MutexSite::stop() {
  SiteSummary& summary = recorder_.summary();
  summary.waiting_since = summary.crashed ? kNever : progress().waiting_since;
  summary.cut_short = load_->wound_down();
  summary.stopped_the_clock = load_->stopped_the_clock();
  if (summary.crashed) summary.predicament = inside_ ? "crashed in the critical section" : "crashed";
  else if (inside_) summary.predicament = "is in the critical section";
  else if (!idle()) summary.predicament = what_it_waits_for(node_.algorithm());
  recorder_.hand_in(monitor_);
  if (fault_recorder_) fault_recorder_->hand_in();
}

void MutexSite::begin_generation(std::uint32_t generation) {
  monitor_.begin_generation(generation);
  load_->begin_generation();
  fault_recorder_->begin_generation(host_->now());
  mark(EventKind::note, fmt::format("generation {}", generation));
  // With no fault planted, only a false suspicion does this. The piggyback starts afresh, so the load cannot go on.
  if (plan_->faults.faults.empty()) load_->wind_down(idle());
}

void MutexSite::on_notice(Notice notice, SiteId peer) {
  switch (notice) {
    case Notice::suspect:
      mark(EventKind::note, fmt::format("suspects {}", peer));
      node_.suspect(peer);
      return settle();
    case Notice::trust:
      mark(EventKind::note, fmt::format("trusts {}", peer));
      node_.trust(peer);
      return settle();
    case Notice::message_missed:
      mark(EventKind::note, fmt::format("misses a message from {}", peer));
      node_.notice_lost_message();
      return settle();
    case Notice::crash:
      mark(EventKind::crash);
      recorder_.summary().crashed = true;
      if (!idle()) load_->hand_over();
      return;
    case Notice::pause: return mark(EventKind::pause);
    case Notice::resume: return mark(EventKind::note, "resumes");
    case Notice::last_message_dropped:
      if (tracer_) tracer_->lose_last_message();
      return;
    case Notice::wind_down: return load_->wind_down(idle());
  }
}

std::string_view MutexSite::name_of(Bytes message) const {
  return plan_->algorithm->message_names[Piggyback::type_in(message)];
}

bool MutexSite::has_done_its_share() const { return load_->is_served(idle(), recorder_.summary().counted_entries); }

void MutexSite::send_traced(SiteId to, MessageType type, Writer& draft) {
  trace_message(EventKind::send, to, type, draft.bytes());
  send_untraced(to, type, draft);
}

void MutexSite::mark(EventKind kind, std::string label) {
  if (tracer_) tracer_->mark(kind, host_->now(), std::move(label));
}

void MutexSite::trace(EventKind kind, Duration time) { tracer_->mark(kind, time); }

void MutexSite::trace_message(EventKind kind, SiteId peer, MessageType type, Bytes message) {
  tracer_->message(kind, host_->now(), peer, type, message.subspan(kHeadroom));
}

void MutexSite::trace_state() { tracer_->settle(node_.algorithm().state()); }

}  // namespace dmebench::mutex
