#include "model/mutex/mutex_site.hpp"

#include <fmt/core.h>

#include <cstring>

#include "model/text.hpp"

namespace dmebench {

MutexSite::MutexSite(SiteId site, const MutexPlan& plan, std::unique_ptr<Load> load, Host& host, Tally& tally)
    : MutexLink(site, plan.setup, sizeof(Baton)),
      plan_(&plan),
      host_(&host),
      tally_(&tally),
      load_(std::move(load)),
      algorithm_(plan.algorithm->make(*this)),
      tracer_(plan.traced ? std::make_unique<Tracer>(tally.trace, *plan.algorithm, site) : nullptr),
      summary_{.site = site} {}

void MutexSite::start() {
  if (tracer_) {
    tracer_->mark(EventKind::start, host_->now());
    tracer_->settle(algorithm_->state());
  }
  const Duration first = load_->start(*host_);
  if (first == Duration::zero()) request();
  else expect(first);
  algorithm_->start();
  settle();
}

void MutexSite::on_message(SiteId from, Bytes message) {
  Baton heard;
  std::memcpy(&heard, message.data(), sizeof heard);
  const Bytes payload = message.subspan(sizeof heard);
  baton_.learn(heard);
  ++summary_.messages_handled;
  if (tracer_) tracer_->message(EventKind::receive, host_->now(), from, heard.type, payload);
  if (baton_.phase == Phase::over && plan_->algorithm->restless) return;  // retires the token
  algorithm_->receive(from, heard.type, payload);
  settle();
  if (std::exchange(awaiting_rivals_, false)) expect(std::max(visit_.arrived, host_->now()));
}

void MutexSite::on_alarm() {
  if (state_ == State::executing) leave(host_->now());
  else request();
  settle();
}

void MutexSite::on_signal(std::uint64_t value) {
  load_->take_over(value);
  request();
  visit_.arrived = visit_.requested;
  settle();
}

void MutexSite::transmit(SiteId to, MessageType type, Writer& draft) {
  const Bytes payload = draft.bytes().subspan(sizeof(Baton));
  if (to == self()) {
    encode(own_messages_, std::pair(type, payload.size()));
    own_messages_.append(payload.data(), payload.size());
    return;
  }
  if (tracer_) tracer_->message(EventKind::send, host_->now(), to, type, payload);
  std::memcpy(draft.data(), &baton_, sizeof baton_);
  draft.data()[offsetof(Baton, type)] = std::byte{type};
  host_->send(to, draft.bytes(), Traffic::protocol);
  ++tally_->messages_by_type[type];
  tally_->bytes += sizeof type + payload.size();
  ++summary_.messages_handled;
}

void MutexSite::request() {
  state_ = State::requesting;
  visit_.requested = host_->now();
  handled_before_request_ = summary_.messages_handled;
  if (tracer_) tracer_->mark(EventKind::request, visit_.requested);
  algorithm_->request();
  deliver_own_messages();
  entered_for_free_ = granted() && summary_.messages_handled == handled_before_request_;
}

void MutexSite::settle() {
  deliver_own_messages();
  while (take_grant()) {
    enter();
    if (plan_->hold == Duration::zero()) leave(visit_.entered);
    else host_->set_alarm(visit_.entered + plan_->hold);
  }
  if (tracer_) tracer_->settle(algorithm_->state());
}

void MutexSite::deliver_own_messages() {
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

void MutexSite::enter() {
  if (state_ != State::requesting) throw std::logic_error("it entered with no request pending");
  state_ = State::executing;
  visit_.entered = host_->now();
  visit_.before = baton_;
  visit_.handoff = baton_.number != summary_.highest_number;
  summary_.highest_number = baton_.number + 1;
  ++summary_.entries;
  if (tracer_) tracer_->mark(EventKind::enter, visit_.entered);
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
  if (tracer_) tracer_->mark(EventKind::leave, now);
  algorithm_->release();
  deliver_own_messages();

  // The next site is on its way in by now, so the bookkeeping delays nobody.
  const bool uncontested = entered_for_free_ && !after.timed && visit_.before.phase == Phase::warming;
  if (!uncontested) {
    ++summary_.counted_entries;
    tally_->handoffs += visit_.handoff ? 1 : 0;
  }
  if (after.timed) tally_->time(visit_);
  if (after.opens_window) tally_->window_start = now;

  visit_.arrived = after.next_arrival;
  awaiting_rivals_ =
      uncontested && baton_.phase == Phase::warming && summary_.messages_handled == handled_before_request_;
  if (baton_.phase == Phase::over) host_->finish();
  else if (after.next_arrival == kNever) load_->hand_over(*host_);
  else if (!awaiting_rivals_) expect(after.next_arrival);
}

/// Even a request that is due goes through the alarm, so that the messages that have arrived are handled first.
void MutexSite::expect(Duration arrival) {
  visit_.arrived = arrival;
  host_->set_alarm(arrival);
}

Pulse MutexSite::pulse() const {
  return {.completed = summary_.entries,
          .ceiling = summary_.highest_number,
          .waiting_since = state_ == State::requesting ? visit_.requested : kNever};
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
