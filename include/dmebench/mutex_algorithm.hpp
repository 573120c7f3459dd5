// The face that a mutex algorithm shows to the engines, and the catalogue of them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dmebench/messages.hpp"
#include "dmebench/remote_memory.hpp"
#include "dmebench/setup.hpp"

namespace dmebench {

class MutexLink : public Link {
 public:
  MutexLink(SiteId self, const Setup& setup, std::size_t headroom = 0)
      : Link(self, setup.sites, headroom), setup_(&setup) {}

  [[nodiscard]] const Setup& setup() const { return *setup_; }

  /// Grants the pending request. The driver acts on it after the handler returns.
  void enter() {
    if (granted_) throw std::logic_error("it entered twice for one request");
    granted_ = true;
  }
  [[nodiscard]] bool take_grant() { return std::exchange(granted_, false); }

  virtual RemoteMemory& memory() { throw std::logic_error("only a one-sided algorithm on MPI has remote memory"); }

  /// For algorithms that recover: from now on, entries are of this generation of the lock. An entry's fencing number
  /// is its generation and its place in it.
  virtual void begin_generation(std::uint32_t /*generation*/) {}

 private:
  const Setup* setup_;
  bool granted_ = false;
};

/// What a waiting site still lacks, for stall reports: "Reply" from {2, 5}.
struct Awaited {
  std::string what;
  std::vector<SiteId> from;
};

/// One site's instance of an algorithm, bound to its link.
class MutexAlgorithm : Pinned {
 public:
  virtual ~MutexAlgorithm() = default;

  /// Called once, before any message arrives. The site may already have requested.
  virtual void start() = 0;
  virtual void request() = 0;
  virtual void receive(SiteId from, MessageType type, Bytes payload) = 0;
  virtual void release() = 0;

  // What heartbeats tell an algorithm that recovers. A suspected site may only be slow.
  virtual void suspect(SiteId /*peer*/) {}
  virtual void trust(SiteId /*peer*/) {}
  virtual void notice_lost_message() {}

  /// The pending request's priority, if the algorithm has timestamps.
  [[nodiscard]] virtual std::optional<Stamp> stamp() const = 0;
  [[nodiscard]] virtual std::optional<Awaited> awaited() const = 0;

  virtual void save(Writer& writer) const = 0;
  virtual void load(Reader& reader) = 0;
  [[nodiscard]] virtual std::vector<Field> state() const = 0;
};

enum class MutexClass : std::uint8_t { centralized, token, permission, quorum, one_sided };

/// Which name in `--algorithms` takes an algorithm in. Those of the last two run only when they are named.
enum class MutexGroup : std::uint8_t { all, recovering, one_sided, by_name, flawed };

enum class LoadKind : std::uint8_t { low, high, poisson };

/// The case that a prediction is asked for.
struct Demand {
  const Setup& setup;
  /// Low or high: theory has nothing for the loads between, unless the cost is the same at both.
  LoadKind load;
  /// In rising order.
  const std::vector<SiteId>& requesters;

  [[nodiscard]] double sites() const { return setup.sites; }
  [[nodiscard]] double askers() const { return static_cast<double>(requesters.size()); }
  [[nodiscard]] bool everyone_asks() const { return std::ssize(requesters) == setup.sites; }
};

using Prediction = std::optional<double>;

struct MutexInfo {
  std::string name;
  MutexClass kind = MutexClass::permission;
  MutexGroup group = MutexGroup::all;
  /// Who devised it, and when.
  std::string credit;
  /// What is wrong with it, if its group is `flawed`.
  std::string flaw;

  bool needs_fifo = false;
  bool needs_quorums = false;
  bool needs_tree = false;
  /// It serves each of Setup::groups for up to the cohort bound, so a steady state takes many more entries.
  bool batches_groups = false;
  /// Its cost depends on the requests before, as with path reversal, so runs start from a state that many have shaped.
  bool adapts = false;
  /// Its messages never stop, even when nobody asks.
  bool restless = false;

  /// Costs in words, for `dmebench list`.
  std::string messages_low;
  std::string messages_high;
  std::string sync_delay;
  /// Messages per entry, where theory gives a figure.
  Prediction (*predict)(const Demand&) = nullptr;

  /// It listens to heartbeats, and this many of its message types, the last ones, are for recovery.
  std::size_t recovery_message_types = 0;
  /// The form that runs in its place when faults are planted, if it has one.
  const MutexInfo* under_faults = nullptr;

  // register_mutex() fills in the rest.
  std::unique_ptr<MutexAlgorithm> (*make)(MutexLink&) = nullptr;
  std::vector<std::string> message_names;
  std::vector<Field> (*message_fields)(MessageType, Bytes) = nullptr;

  [[nodiscard]] bool recovers() const { return recovery_message_types > 0; }
};

/// Every algorithm linked into the program, in no set order.
inline std::vector<MutexInfo>& mutex_catalogue() {
  static std::vector<MutexInfo> catalogue;
  return catalogue;
}

}  // namespace dmebench
