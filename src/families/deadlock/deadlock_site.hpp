// One site: its transactions, its lock manager and its part of a method. It knows no clock and no engine.
#pragma once

#include "families/deadlock/lock_table.hpp"
#include "families/deadlock/log.hpp"
#include "families/deadlock/plan.hpp"
#include "node/loopback.hpp"

namespace dmebench::deadlock {

struct Timer {
  enum class Kind : std::uint8_t { work, rest, reminder };
  Kind kind = Kind::work;
  Wait waiter;
  /// The locks to work on, the restarts so far, or the periods to wait.
  std::uint32_t length = 0;

  friend auto operator<=>(const Timer&, const Timer&) = default;
};

/// What a site needs from whatever drives it. None of these calls back into the site.
class Outbox : Pinned {
 public:
  virtual ~Outbox() = default;

  /// To another site, over a FIFO channel.
  virtual void send(SiteId to, MessageType type, Bytes payload) = 0;
  virtual void set_timer(const Timer& timer) = 0;
  virtual void record(const LogEntry& entry) = 0;
  /// The method's work, or a refund, for a driver that keeps a budget. Once this throws, the site must not be used.
  virtual void count_work(std::int64_t /*steps*/) {}
};

namespace lock_protocol {

using Request = LockRequest;
struct Grant {
  Wait waiter;
  Claim claim;
};
struct Release {
  Attempt attempt;
  ResourceId resource;
};
/// A pre-empted attempt gives the lock up if anyone waits for it.
struct Offer {
  Attempt attempt;
  ResourceId resource;
};
struct Answer {
  Attempt attempt;
  ResourceId resource;
  bool taken;
};
/// The lock passes to the next attempt.
struct Keep {
  Attempt attempt;
  ResourceId resource;
};
// These three are sent on a method's word, and count as its messages.
struct Abort {
  Wait victim;
};
struct Preempt {
  Attempt victim;
};
struct Proceed {
  Attempt attempt;
};

using Messages = Sender<Request, Grant, Release, Offer, Answer, Keep, Abort, Preempt, Proceed>;
template <class Message>
inline constexpr MessageType kTypeOf = boost::mp11::mp_find<Messages::MessageList, Message>::value;
inline constexpr MessageType kFirstControl = kTypeOf<Abort>;
/// A method's own types are numbered from here.
inline constexpr MessageType kTypes = boost::mp11::mp_size<Messages::MessageList>::value;

}  // namespace lock_protocol

/// Of every type that a site sends.
std::vector<std::string> message_names(const DeadlockInfo& method);
std::vector<Field> message_fields(const DeadlockInfo& method, MessageType type, Bytes payload);

/// A schedule's next row waits for the messages that decide who gets a lock, and not for a detector's.
inline bool holds_up_a_row(const DeadlockInfo& method, MessageType type) {
  return type < lock_protocol::kTypes || method.admits_steps;
}

class DeadlockSite final : private DeadlockLink {
 public:
  DeadlockSite(SiteId self, const DeadlockPlan& plan, Outbox& outbox);

  /// Creates the processes, and a graph's locks and waits. It sends nothing, and comes before any site starts.
  void set_up();

  // Each of these also handles the messages that the site sends to itself.
  void start();
  void receive(SiteId from, MessageType type, Bytes payload);
  void poll();
  void ring(const Timer& timer);
  /// Issues a process's next row of a schedule.
  void take_turn(ProcessId process);
  /// From now on the method does nothing here, and its messages to this site are lost. The locks go on.
  void crash_method();

  /// Each process ends with its present attempt.
  void wind_down() { winding_down_ = true; }

  /// False once ring() would ignore the timer.
  [[nodiscard]] bool awaits(const Timer& timer) const;
  /// The processes that have more to do.
  [[nodiscard]] std::size_t unfinished() const { return processes_.size(); }
  /// The attempts of this site that are waiting.
  [[nodiscard]] std::vector<const Transaction*> blocked() const;

  void save(Writer& writer) const;
  void load(Reader& reader);
  [[nodiscard]] std::vector<Field> state() const;

 private:
  enum class Phase : std::uint8_t { ready, asking, waiting, working, resting, yielding };
  struct Process {
    Transaction transaction;
    Phase phase = Phase::ready;
    std::uint32_t commits = 0;
    LockSteps steps;
    std::uint32_t next_step = 0;
    /// The rows of a schedule that have come up and are not yet issued.
    std::uint32_t turns = 0;
    /// Those that a pre-empted process awaits before it knows how far to go back.
    std::uint32_t answers_due = 0;
  };

  // The method's link.
  [[nodiscard]] SiteId site_of(ResourceId resource) const override { return plan_->deployment->site_of(resource); }
  [[nodiscard]] std::vector<Edge> edges() const override;
  [[nodiscard]] std::span<const Attempt> holders(const Wait& waiter, ResourceId resource) const override {
    return table_.blockers(waiter, resource);
  }
  [[nodiscard]] const Transaction* find(const Attempt& attempt) const override;
  [[nodiscard]] std::vector<const Transaction*> waiting() const override;
  void abort(const Wait& victim) override { send(victim.attempt.home, lock_protocol::Abort{victim}); }
  void preempt(const Attempt& victim) override;
  void proceed(const Attempt& attempt) override { send(attempt.home, lock_protocol::Proceed{attempt}); }
  void remind(const Wait& waiter, std::uint32_t periods) override;
  void count_work(std::size_t steps) const override { outbox_->count_work(static_cast<std::int64_t>(steps)); }
  void transmit(SiteId to, MessageType type, Writer& draft) override;

  template <class Message>
  void send(SiteId to, const Message& message) {
    draft_.reset();
    encode(draft_, message);
    route(to, lock_protocol::kTypeOf<Message>, draft_.bytes());
  }
  void route(SiteId to, MessageType type, Bytes payload);
  void dispatch(SiteId from, MessageType type, Bytes payload);
  void settle();
  void record(LogEntry::Kind kind, const LockRequest& request);

  // The lock manager.
  void on(const lock_protocol::Request& request);
  void on(const lock_protocol::Release& release);
  void on(const lock_protocol::Offer& offer);
  void on(const lock_protocol::Keep& keep);
  void carry_out(const LockTable::Effects& effects);

  // The transactions: transactions.cpp.
  void on(const lock_protocol::Grant& grant);
  void on(const lock_protocol::Answer& answer);
  void on(const lock_protocol::Abort& abort);
  void on(const lock_protocol::Preempt& preempt);
  void on(const lock_protocol::Proceed& proceed);
  [[nodiscard]] Wait first_waiter(ProcessId process) const;
  Process* live(const Attempt& attempt);
  bool begin_transaction(Process& process);
  void advance(Process& process);
  void issue_step(Process& process);
  [[nodiscard]] bool is_upgrade(const Transaction& own, ResourceId requested) const;
  void work(Process& process, std::uint32_t locks);
  void end_wait(Process& process);
  void end_attempt(Process& process, LogEntry::Kind outcome);
  void give_way(Process& process);
  void rest(Process& process);
  void offer_locks(Process& process);
  void go_back_to(Process& process, std::uint32_t step) const;
  void release_undone_locks(Process& process, const Attempt& ended);

  const DeadlockPlan* plan_;
  Outbox* outbox_;
  std::map<ProcessId, Process> processes_;
  LockTable table_;
  std::unique_ptr<DeadlockMethod> method_;

  bool winding_down_ = false;
  Writer draft_;
  lock_protocol::Messages::Receiver inbox_;
  Loopback loopback_;
};

}  // namespace dmebench::deadlock
