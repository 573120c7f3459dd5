// The face that a deadlock method shows to the engines, and the catalogue of them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dmebench/messages.hpp"
#include "dmebench/transaction.hpp"

namespace dmebench {

/// All that a method may know and do at one site. deadlock.hpp explains each call.
class DeadlockLink : public Link {
 public:
  using Link::Link;

  [[nodiscard]] virtual SiteId site_of(ResourceId resource) const = 0;
  [[nodiscard]] virtual std::vector<Edge> edges() const = 0;
  [[nodiscard]] virtual std::span<const Attempt> holders(const Wait& waiter, ResourceId resource) const = 0;
  [[nodiscard]] virtual const Transaction* find(const Attempt& attempt) const = 0;
  [[nodiscard]] virtual std::vector<const Transaction*> waiting() const = 0;

  virtual void abort(const Wait& victim) = 0;
  virtual void preempt(const Attempt& victim) = 0;
  virtual void proceed(const Attempt& attempt) = 0;
  virtual void remind(const Wait& waiter, std::uint32_t periods) = 0;
  virtual void count_work(std::size_t steps) const = 0;
};

/// One site's instance of a method, bound to its link.
class DeadlockMethod : Pinned {
 public:
  virtual ~DeadlockMethod() = default;

  virtual void receive(SiteId from, MessageType type, Bytes payload) = 0;
  virtual void poll() = 0;
  virtual void on_edges(const EdgeChange& change) = 0;
  virtual void on_conflict(const Attempt& requester, const std::vector<Attempt>& rivals) = 0;
  virtual void on_wait(const Transaction& transaction) = 0;
  virtual void on_wait_end(const Wait& waiter) = 0;
  virtual void on_reminder(const Wait& waiter) = 0;
  virtual void on_step(const Attempt& attempt, std::span<const LockStep> remaining) = 0;
  virtual void on_finish(const Attempt& attempt) = 0;

  virtual void save(Writer& writer) const = 0;
  virtual void load(Reader& reader) = 0;
  [[nodiscard]] virtual std::vector<Field> state() const = 0;
};

/// The first three are detectors.
enum class DeadlockClass : std::uint8_t { centralized, distributed, hierarchical, prevention, avoidance, baseline };

/// Whether a wait needs all that it asked for (AND), or any one (OR).
enum class WaitModel : std::uint8_t { all, any };

struct DeadlockInfo {
  std::string name;
  DeadlockClass kind = DeadlockClass::distributed;
  /// Who devised it, and when.
  std::string credit;
  /// Its cost in words, for `dmebench list`.
  std::string messages;

  bool handles_and = true;
  bool handles_or = false;
  /// It needs each transaction to wait for one holder at a time.
  bool needs_single_waits = false;
  /// Every waiter starts a wave of its own, so a cycle of n takes memory for n * n visits.
  bool floods = false;
  /// It may abort a process that was never deadlocked, and `check` reports that without failing.
  bool gives_phantoms = false;
  /// No group of --algorithms includes it.
  bool by_name_only = false;
  /// Rewrites the steps of each transaction before it starts.
  LockSteps (*arrange)(const LockSteps&) = nullptr;

  // register_deadlock() fills in the rest.
  std::unique_ptr<DeadlockMethod> (*make)(DeadlockLink&) = nullptr;
  std::vector<std::string> message_names;
  std::vector<Field> (*message_fields)(MessageType, Bytes) = nullptr;
  bool polls = false;
  bool judges_conflicts = false;
  bool admits_steps = false;

  [[nodiscard]] bool detects() const { return kind <= DeadlockClass::hierarchical; }
};

/// Every method linked into the program, in no set order.
inline std::vector<DeadlockInfo>& deadlock_catalogue() {
  static std::vector<DeadlockInfo> catalogue;
  return catalogue;
}

}  // namespace dmebench
