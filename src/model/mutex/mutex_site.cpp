#include "model/mutex/mutex_site.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace dmebench {

MutexSite::MutexSite(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally)
    : MutexLink(site, plan.setup, sizeof(Baton)),
      plan_(&plan),
      host_(&host),
      tally_(&tally),
      memory_(host.remote_memory()),
      load_(std::move(load)),
      algorithm_(plan.algorithm->make(*this)),
      tracer_(plan.traced ? std::make_unique<Tracer>(tally.trace, plan.algorithm->message_names,
                                                     plan.algorithm->message_fields, site)
                          : nullptr),
      summary_{.site = site} {}

void MutexSite::go_on_from(const MutexAlgorithm& earlier) {
  Writer state;
  earlier.save(state);
  Reader reader(state.bytes());
  algorithm_->load(reader);
  has_started_ = true;
}

void MutexSite::start() {
  if (tracer_) {
    trace(EventKind::start, host_->now());
    trace_state();
  }
  const Duration first = load_->start(*host_);
  if (first == Duration::zero()) request();
  else expect(first);
  if (!has_started_) algorithm_->start();
  settle();
}

// The way from one message to the next is timed, so it is one function's code, with all that is rare kept out of it.
[[gnu::flatten]] void MutexSite::on_message(SiteId from, Bytes message) {
  const MessageType type = Baton::type_in(message);
  const Bytes payload = message.subspan(sizeof(Baton));
  (baton_.is_of_older_generation_than(message) ? early_baton_ : baton_).learn(message);
  ++summary_.messages_handled;
  if (tracer_) trace_message(EventKind::receive, from, type, payload);
  if (baton_.phase == Phase::over && plan_->algorithm->restless) return;  // retires the token
  algorithm_->receive(from, type, payload);
  settle();
  if (std::exchange(awaiting_rivals_, false)) expect(std::max(visit_.arrived, host_->now()));
}

[[gnu::flatten]] void MutexSite::on_alarm() {
  if (state_ == State::executing) leave(host_->now());
  else request();
  settle();
}

void MutexSite::on_signal(std::uint64_t value) {
  if (summary_.cut_short && !plan_->faults.faults.empty()) return;
  load_->take_over(value);
  if (state_ == State::crashed) {
    load_->hand_over(*host_);
    return;
  }
  request();
  visit_.arrived = visit_.requested;
  settle();
}

void MutexSite::transmit(SiteId to, MessageType type, Writer& draft) {
  if (to == self()) keep_own_message(type, draft.bytes().subspan(sizeof(Baton)));
  else if (tracer_) send_traced(to, type, draft);
  else send(to, type, draft);
}

inline void MutexSite::send(SiteId to, MessageType type, Writer& draft) {
  const Bytes message = draft.bytes();
  ++tally_->messages_by_type[type];
  tally_->bytes += sizeof type + message.size() - sizeof(Baton);
  ++summary_.messages_handled;
  baton_.write(draft.data(), type);
  host_->send(to, message, Traffic::protocol);
}

void MutexSite::send_traced(SiteId to, MessageType type, Writer& draft) {
  trace_message(EventKind::send, to, type, draft.bytes().subspan(sizeof(Baton)));
  send(to, type, draft);
}

void MutexSite::keep_own_message(MessageType type, Bytes payload) {
  encode(own_messages_, std::pair(type, payload.size()));
  own_messages_.append(payload.data(), payload.size());
}

void MutexSite::request() {
  state_ = State::requesting;
  awaiting_rivals_ = false;
  visit_.requested = host_->now();
  handled_before_request_ = summary_.messages_handled;
  if (tracer_) trace(EventKind::request, visit_.requested);
  algorithm_->request();
  deliver_own_messages();
  entered_for_free_ = granted() && summary_.messages_handled == handled_before_request_;
}

void MutexSite::settle() {
  deliver_own_messages();
  while (take_grant()) {
    const bool running = enter();
    if (running && plan_->hold == Duration::zero()) leave(visit_.entered);
    else hold();
  }
  if (tracer_) trace_state();
}

void MutexSite::deliver_own_messages() {
  if (!own_messages_.bytes().empty()) drain_own_messages();
}

void MutexSite::drain_own_messages() {
  constexpr int kMostRounds = 1'000'000;
  for (int round = 0; !own_messages_.bytes().empty(); ++round) {
    if (round == kMostRounds) throw std::logic_error("it sends messages to itself without end");
    std::swap(own_messages_, own_messages_in_hand_);
    own_messages_.reset();
    for (Reader reader(own_messages_in_hand_.bytes()); !reader.rest().empty();) {
      const auto [type, size] = decode<std::pair<MessageType, std::size_t>>(reader);
      algorithm_->receive(self(), type, reader.rest().first(size));
      reader = Reader(reader.rest().subspan(size));
    }
  }
}

bool MutexSite::enter() {
  if (state_ != State::requesting) throw std::logic_error("it entered with no request pending");
  state_ = State::executing;
  if (memory_ != nullptr) [[unlikely]]
    memory_->read_protected(std::as_writable_bytes(std::span(&baton_, 1)));
  visit_.entered = host_->now();
  visit_.before = baton_;
  visit_.handoff = baton_.number == 0 ? !entered_for_free_ : baton_.number != summary_.highest_number;
  summary_.highest_number = baton_.number + 1;
  ++summary_.entries;
  if (tracer_) trace(EventKind::enter, visit_.entered);
  return watcher_ == nullptr || watcher_->on_entry(summary_.highest_number, visit_.entered);
}

void MutexSite::hold() {
  const Duration until = visit_.entered + plan_->hold;
  if (memory_ == nullptr) {
    host_->set_alarm(until);
    return;
  }
  // If the run were cut short now, an alarm would never ring, and the others would block in MPI for ever.
  constexpr Duration kWorthPausing = std::chrono::microseconds(50);
  Duration now = host_->now();
  for (; now < until; now = host_->now()) {
    if (until - now > kWorthPausing) memory_->pause();
  }
  leave(now);
}

void MutexSite::leave(Duration now) {
  state_ = State::idle;
  visit_.left = now;
  if (summary_.highest_number >= baton_.number) {  // unless a rival has entered meanwhile
    baton_.number = summary_.highest_number;
    baton_.exit_time = now;
    baton_.hops = 0;
  }
  baton_.latest_request = std::max(baton_.latest_request, visit_.requested);
  const Load::AfterExit after = load_->leaving(baton_);
  if (tracer_) trace(EventKind::leave, now);
  if (watcher_ != nullptr) [[unlikely]]
    watcher_->on_exit(now);
  if (memory_ != nullptr) [[unlikely]]
    memory_->write_protected(std::as_bytes(std::span(&baton_, 1)));
  algorithm_->release();
  deliver_own_messages();

  // The next site is on its way in by now, so the bookkeeping delays nobody.
  const bool starting = visit_.before.phase == Phase::warming || visit_.entered < generation_settles_at_;
  const bool uncontested = starting && entered_for_free_ && !visit_.handoff && plan_->load.kind == LoadKind::high;
  if (!uncontested) {
    ++summary_.counted_entries;
    tally_->handoffs += visit_.handoff ? 1 : 0;
  }
  if (after.timed && !uncontested && !summary_.cut_short) {
    ++summary_.timed_entries;
    tally_->time(visit_);
  }
  if (after.opens_window) tally_->window_start = now;

  visit_.arrived = summary_.cut_short ? kNever : after.next_arrival;
  awaiting_rivals_ = uncontested && memory_ == nullptr && baton_.phase == Phase::warming &&
                     summary_.messages_handled == handled_before_request_;
  if (baton_.phase == Phase::over) host_->finish();
  else if (after.next_arrival == kNever) load_->hand_over(*host_);
  else if (!awaiting_rivals_) expect(visit_.arrived);
  else if (!plan_->faults.faults.empty())
    host_->set_alarm(std::max(visit_.arrived, plan_->faults.warm_until));  // there may be none
}

/// Even a request that is due goes through the alarm, so that the messages that have arrived are handled first.
void MutexSite::expect(Duration arrival) {
  visit_.arrived = arrival;
  host_->set_alarm(arrival);
}

Pulse MutexSite::pulse() const {
  return {.completed = summary_.entries,
          .ceiling = summary_.highest_number,
          .waiting_since = state_ == State::requesting ? visit_.requested : kNever,
          .done = state_ == State::crashed ||
                  (state_ == State::idle && visit_.arrived == kNever &&
                   (plan_->load.kind != LoadKind::low || (summary_.cut_short && !plan_->faults.faults.empty())))};
}

void MutexSite::begin_generation(std::uint32_t generation) {
  baton_ = {.number = std::uint64_t{generation} << Baton::kPlaceBits, .phase = Phase::measuring};
  if (Baton::generation_of(early_baton_.number) == generation) baton_ = early_baton_;
  generation_settles_at_ = host_->now() + 2 * plan_->network.longest_delay();
  mark(EventKind::note, fmt::format("generation {}", generation));
  watcher_->on_new_generation();
}

void MutexSite::tell(std::string news, const std::function<void(MutexAlgorithm&)>& call) {
  mark(EventKind::note, std::move(news));
  call(*algorithm_);
  settle();
}

void MutexSite::mark(EventKind kind, std::string label) {
  if (tracer_) tracer_->mark(kind, host_->now(), std::move(label));
}

void MutexSite::trace(EventKind kind, Duration time) { tracer_->mark(kind, time); }

void MutexSite::trace_message(EventKind kind, SiteId peer, MessageType type, Bytes payload) {
  tracer_->message(kind, host_->now(), peer, type, payload);
}

void MutexSite::trace_state() { tracer_->settle(algorithm_->state()); }

void MutexSite::lose_last_message() {
  if (tracer_) tracer_->lose_last_message();
}

void MutexSite::crash() {
  mark(EventKind::crash);
  summary_.crashed = true;
  summary_.predicament = state_ == State::executing ? "crashed in the critical section" : "crashed";
  if (std::exchange(state_, State::crashed) != State::idle) load_->hand_over(*host_);
}

bool MutexSite::has_had_its_share() const {
  const std::size_t survivors =
      plan_->requesters.size() - std::min(plan_->faults.faults.size(), plan_->requesters.size() - 1);
  const bool asks_again = state_ != State::idle || visit_.arrived != kNever;
  if (plan_->load.kind == LoadKind::low || !asks_again) return true;
  return plan_->load.kind == LoadKind::high && summary_.counted_entries * survivors >= plan_->least_entries;
}

void MutexSite::stop_asking() {
  summary_.cut_short = true;
  awaiting_rivals_ = false;
  if (state_ == State::idle) expect(kNever);
}

void MutexSite::stop() {
  if (state_ == State::executing) summary_.predicament = "is in the critical section";
  if (state_ == State::requesting) {
    const std::optional<Awaited> awaited = algorithm_->awaited();
    if (!awaited) summary_.predicament = fmt::format("waits with {:.200}", join_fields(algorithm_->state()));
    else if (awaited->from.empty()) summary_.predicament = "waits for " + awaited->what;
    else
      summary_.predicament = fmt::format("waits for {} from site {}", awaited->what, format_site_list(awaited->from));
  }
  tally_->sites.push_back(summary_);
}

}  // namespace dmebench
