// All that the author of a deadlock detector includes. docs/deadlock.md is the guide.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "dmebench/deadlock_method.hpp"
#include "dmebench/hooks.hpp"
#include "dmebench/origin.hpp"
#include "dmebench/wait_for_graph.hpp"

namespace dmebench {

/// A method's view of its site. Its messages share each FIFO channel with the requests, grants and releases.
template <class... Messages>
class DeadlockProtocol : public Sender<Messages...> {
 public:
  explicit DeadlockProtocol(DeadlockLink& link) : Sender<Messages...>(link), link_(&link) {}

  [[nodiscard]] SiteId site_of(ResourceId resource) const { return link_->site_of(resource); }

  /// The edges at this site's resources.
  [[nodiscard]] std::vector<Edge> edges() const { return link_->edges(); }
  /// Whom a request for one of this site's resources waits for. Empty unless it is queued.
  [[nodiscard]] std::span<const Attempt> holders(const Wait& waiter, ResourceId resource) const {
    return link_->holders(waiter, resource);
  }

  /// This site's transactions that are waiting.
  [[nodiscard]] std::vector<const Transaction*> waiting() const { return link_->waiting(); }
  /// Whether an attempt of this site has neither committed nor aborted.
  [[nodiscard]] bool alive(const Attempt& attempt) const { return link_->find(attempt) != nullptr; }
  /// An attempt of this site, or null unless it is waiting.
  [[nodiscard]] const Transaction* waiting(const Attempt& attempt) const {
    const Transaction* found = link_->find(attempt);
    return found != nullptr && !found->pending.empty() ? found : nullptr;
  }
  /// The same, and null unless it is still in that very wait.
  [[nodiscard]] const Transaction* waiting(const Wait& waiter) const {
    const Transaction* found = waiting(waiter.attempt);
    return found != nullptr && found->waiter == waiter ? found : nullptr;
  }

  /// Sends a notice to the victim's home, which ignores it if that wait is over.
  void abort(const Wait& victim) { link_->abort(victim); }
  /// For prevention: the attempt aborts whether it waits or works.
  void preempt(const Attempt& victim) { link_->preempt(victim); }
  /// The answer to on_step(), from any site.
  void proceed(const Attempt& attempt) { link_->proceed(attempt); }
  /// Calls on_reminder() after so many periods of --detect-every, if a wait of this site lasts that long.
  void remind(const Wait& waiter, std::uint32_t periods) { link_->remind(waiter, periods); }
  /// Charges local work to the run's budget, and does not return once that is spent. A step is about what one short
  /// message costs. Messages and the lists above are charged already.
  void count_work(std::size_t steps) const { link_->count_work(steps); }

 private:
  DeadlockLink* link_;
};

/// For a method that does nothing, or all its work through DeadlockInfo::arrange.
struct NoHandlers {
  using Site = DeadlockProtocol<>;
};

namespace detail {

DMEBENCH_DEFINES_HOOK(Polls, poll);
DMEBENCH_DEFINES_HOOK(WatchesEdges, on_edges);
DMEBENCH_DEFINES_HOOK(WatchesWaits, on_wait);
DMEBENCH_DEFINES_HOOK(WatchesWaitsEnd, on_wait_end);
DMEBENCH_DEFINES_HOOK(TakesReminders, on_reminder);
DMEBENCH_DEFINES_HOOK(JudgesConflicts, on_conflict);
DMEBENCH_DEFINES_HOOK(AdmitsSteps, on_step);
DMEBENCH_DEFINES_HOOK(WatchesFinishes, on_finish);

template <class Method>
class DeadlockAdapter final : public DeadlockMethod {
  static_assert(Polls<Method> || WatchesEdges<Method> || WatchesWaits<Method> || JudgesConflicts<Method> ||
                    AdmitsSteps<Method> || std::is_same_v<Method, NoHandlers>,
                "nothing would ever call this detector: add `void poll(Site& site)`, "
                "`void on_edges(Site& site, const EdgeChange& change)` or "
                "`void on_wait(Site& site, const Transaction& transaction)`");

 public:
  explicit DeadlockAdapter(DeadlockLink& link) : site_(link) {}

  void receive(SiteId from, MessageType type, Bytes payload) override {
    inbox_.open(type, payload, [&](auto& message) { handle(method_, site_, from, message); });
  }
  void poll() override {
    if constexpr (Polls<Method>) method_.poll(site_);
  }
  void on_edges(const EdgeChange& change) override {
    if constexpr (WatchesEdges<Method>) method_.on_edges(site_, change);
  }
  void on_conflict(const Attempt& requester, const std::vector<Attempt>& rivals) override {
    if constexpr (JudgesConflicts<Method>) method_.on_conflict(site_, requester, rivals);
  }
  void on_wait(const Transaction& transaction) override {
    if constexpr (WatchesWaits<Method>) method_.on_wait(site_, transaction);
  }
  void on_wait_end(const Wait& waiter) override {
    if constexpr (WatchesWaitsEnd<Method>) method_.on_wait_end(site_, waiter);
  }
  void on_reminder(const Wait& waiter) override {
    if constexpr (TakesReminders<Method>) method_.on_reminder(site_, waiter);
  }
  void on_step(const Attempt& attempt, std::span<const LockStep> remaining) override {
    if constexpr (AdmitsSteps<Method>) method_.on_step(site_, attempt, remaining);
  }
  void on_finish(const Attempt& attempt) override {
    if constexpr (WatchesFinishes<Method>) method_.on_finish(site_, attempt);
  }

  void save(Writer& writer) const override { encode(writer, method_); }
  void load(Reader& reader) override { decode(reader, method_); }
  [[nodiscard]] std::vector<Field> state() const override { return describe_fields(method_); }

 private:
  typename Method::Site site_;
  Method method_{};
  typename Method::Site::Receiver inbox_;
};

}  // namespace detail

/// Adds a method to the catalogue: `const bool kRegistered = register_deadlock<Mine>({.name = "mine"});`
template <class Method>
bool register_deadlock(DeadlockInfo info) {
  info.make = [](DeadlockLink& link) -> std::unique_ptr<DeadlockMethod> {
    return std::make_unique<detail::DeadlockAdapter<Method>>(link);
  };
  info.message_names = Method::Site::Receiver::names();
  info.message_fields = &Method::Site::Receiver::fields;
  info.polls = detail::Polls<Method>;
  info.judges_conflicts = detail::JudgesConflicts<Method>;
  info.admits_steps = detail::AdmitsSteps<Method>;
  detail::note_origin();
  deadlock_catalogue().push_back(std::move(info));
  return true;
}

}  // namespace dmebench
