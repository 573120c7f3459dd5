#include "engines/mpi/event_loop.hpp"

#include <cstring>

#include "base/error.hpp"
#include "os/interrupt.hpp"

namespace dmebench::mpi {
namespace {

/// A flood of messages holds an alarm back for no more than this many.
constexpr int kMessagesBeforeAlarms = 1024;
/// A site that enters again and again with no message lets others have the core this often.
constexpr int kAlarmsBeforeGivingWay = 8;
/// A spinning site with no deadline of its own does nothing but poll, so that it sees a message as soon as it can.
constexpr int kPollsInABurst = 16;
constexpr std::uint32_t kBurstsBetweenClockReads = 256;

std::uint64_t channel_weight(SiteId from, SiteId to) { return Random::stream(from, to).next() | 1; }

}  // namespace

/// An exception from the site ends the run everywhere. The engine goes on receiving, so that nothing is left behind.
void EventLoop::guarded(auto action) {
  try {
    action();
  } catch (const std::exception& error) {
    enter_stage(Stage::discarding);
    mailbox_->send_value(0, Tag::failure, std::string(error.what()));
  }
}

EventLoop::EventLoop(Experiment& experiment, SiteId self, const ClockModel& clock, Mailbox& mailbox, Waiter& waiter,
                     TerminationDetector* detector, RemoteMemory* memory)
    : self_(self),
      mailbox_(&mailbox),
      waiter_(&waiter),
      detector_(detector),
      memory_(memory),
      clock_{.model = clock},
      channels_(experiment.network(), Random::stream(experiment.seed(), self).next()),
      adds_delay_(experiment.network().longest_delay() > Duration::zero()) {
  for (SiteId peer = 0; peer < experiment.sites(); ++peer) {
    weight_to_.push_back(channel_weight(self, peer));
    weight_from_.push_back(channel_weight(peer, self));
  }
  try {
    program_ = experiment.make_site(self, *this);
  } catch (const std::exception&) {
    unbuilt_ = std::current_exception();  // site 0 listens for failures only once the run has begun
  }
}

void EventLoop::run() {
  await_start();
  while (!over_) guarded([&] { serve(); });
  try {
    if (program_) program_->stop();
  } catch (const std::exception& error) {
    fmt::print(stderr, "dmebench: site {} failed as it stopped: {}\n", self_, error.what());
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(Exit::incomplete));
  }
}

/// A site that started sooner may send to this one before site 0's word arrives.
void EventLoop::await_start() {
  std::vector<std::pair<Letter, std::vector<std::byte>>> early;
  waiter_->await_opening();
  for (std::optional<Letter> letter;;) {
    spin_until([&] { return (letter = mailbox_->receive()).has_value(); });
    if (letter->tag == Tag::go) {
      clock_.origin = letter->read<Duration>();
      break;
    }
    early.emplace_back(*letter, std::vector(letter->body.begin(), letter->body.end()));
  }
  waiter_->start();
  guarded([&] {
    if (unbuilt_) std::rethrow_exception(unbuilt_);
    program_->start();
  });
  for (const auto& stored : early) guarded([&] { handle({stored.first.from, stored.first.tag, stored.second}); });
}

void EventLoop::serve() {
  int messages = 0;
  int alarms = 0;
  while (!over_) {
    const int polls = std::exchange(polls_, 1);
    if (const std::optional<Letter> letter = waiter_->may_have_mail() ? mailbox_->receive(polls) : std::nullopt) {
      if (letter->tag == Tag::protocol) accept(*letter, Traffic::protocol);  // sooner than through handle()
      else handle(*letter);
      empty_polls_ = 0;
      if (++messages < kMessagesBeforeAlarms) continue;
      now();
    }
    messages = 0;
    if (detector_ != nullptr && detector_->next_look() <= last_now_) detector_->look(last_now_);
    if (site_deadline() > last_now_) {
      idle();
      alarms = 0;
      continue;
    }
    run_due_work();
    empty_polls_ = 0;
    if (++alarms % kAlarmsBeforeGivingWay == 0 && site_deadline() <= last_now_) waiter_->give_way(clock_);
  }
}

inline void EventLoop::idle() {
  Duration deadline = site_deadline();
  if (mailbox_->busy()) mailbox_->advance_sends();
  if (empty_polls_++ == 0) {
    idle_since_ = last_now_;
    mailbox_->restock();
  }
  if (waiter_->spins() && empty_polls_ % kBurstsBetweenClockReads != 0) {
    if (deadline != kNever) now();
    else polls_ = kPollsInABurst;
    return;
  }
  if (detector_ != nullptr) deadline = std::min(deadline, detector_->next_look());
  waiter_->wait(clock_, deadline, program_ ? program_->progress().waiting_since : kNever, last_now_ - idle_since_);
  if (deadline != kNever || !waiter_->schedules_core()) now();
}

/// Does one thing, so that MPI is polled between any two.
void EventLoop::run_due_work() {
  packet_to_.reset();
  if (delayed_.next_due() <= last_now_) {
    counts_.lateness.add(last_now_ - delayed_.next_due());
    deliver_delayed();
  } else if (answer_at_ <= last_now_) {
    answer_poll();
  } else {
    alarm_ = kNever;
    program_->on_alarm();
  }
}

void EventLoop::handle(const Letter& letter) {
  packet_to_.reset();
  switch (letter.tag) {
    case Tag::protocol: accept(letter, Traffic::protocol); break;
    case Tag::background: accept(letter, Traffic::background); break;
    case Tag::signal: counts_.other_balance -= weight_from_[letter.from]; [[fallthrough]];
    case Tag::quiet_signal:
      if (stage_ != Stage::discarding) program_->on_signal(letter.read<std::uint64_t>());
      break;
    case Tag::poll:
      enter_stage(letter.read<Stage>());
      // Answering before the messages that wait here are delivered would only bring another poll.
      answer_at_ = stage_ == Stage::discarding ? last_now_ : last_protocol_due_;
      break;
    case Tag::collect: over_ = true; break;
    default: detector_->handle(letter, now()); over_ = detector_->done();
  }
}

[[gnu::flatten]] void EventLoop::send(SiteId to, Bytes message, Traffic traffic) {
  if (adds_delay_) [[unlikely]]
    message = with_due_time(to, message);
  mailbox_->send(to, traffic == Traffic::protocol ? Tag::protocol : Tag::background, message);
  counts_.balance(traffic) += weight_to_[to];
}

/// What a handler sends to one site in a row leaves together, as in one packet. Otherwise the time that this machine
/// took between the sends would open a gap at the receiver, in which it might enter again and again.
[[gnu::noinline]] Bytes EventLoop::with_due_time(SiteId to, Bytes message) {
  if (std::exchange(packet_to_, to) != to) packet_left_ = now();
  dated_.assign(message);
  encode(dated_, channels_.arrival(self_, to, packet_left_));
  return dated_.bytes();
}

inline void EventLoop::accept(const Letter& letter, Traffic traffic) {
  if (adds_delay_ && stage_ != Stage::discarding) hold_until_due(letter, traffic);
  else deliver(letter.from, letter.body, traffic);
}

[[gnu::noinline]] void EventLoop::hold_until_due(Letter letter, Traffic traffic) {
  const Bytes message = letter.body.first(letter.body.size() - sizeof(Duration));
  Duration due{};
  std::memcpy(&due, message.data() + message.size(), sizeof due);
  delayed_.push({due, letter.from, self_, traffic}, message);
  if (traffic == Traffic::protocol) last_protocol_due_ = std::max(last_protocol_due_, due);
  now();
}

inline void EventLoop::deliver(SiteId from, Bytes message, Traffic traffic) {
  counts_.balance(traffic) -= weight_from_[from];
  const Stage last_to_deliver = traffic == Traffic::protocol ? Stage::draining : Stage::running;
  if (stage_ <= last_to_deliver) program_->on_message(from, message);
}

void EventLoop::deliver_delayed() {
  delayed_.pop(
      [&](const MessageQueue::Envelope& envelope, Bytes body) { deliver(envelope.from, body, envelope.traffic); });
}

void EventLoop::signal(SiteId to, std::uint64_t value) {
  mailbox_->send_value(to, Tag::signal, value);
  counts_.other_balance += weight_to_[to];
}

void EventLoop::signal_when_quiet(SiteId to, std::uint64_t value) {
  mailbox_->send_value(0, Tag::signal_when_quiet, QuietSignal{to, value});
}

void EventLoop::finish() { mailbox_->send(0, Tag::finish, {}); }

void EventLoop::enter_stage(Stage stage) {
  stage_ = std::max(stage_, stage);
  if (stage_ != Stage::running) alarm_ = kNever;
  while (stage_ == Stage::discarding && delayed_.next_due() != kNever) {
    deliver_delayed();
  }
}

void EventLoop::answer_poll() {
  answer_at_ = kNever;
  if (program_) counts_.progress = program_->progress();
  counts_.interrupted = os::interrupted();
  mailbox_->send_value(0, Tag::counts, counts_);
}

}  // namespace dmebench::mpi
