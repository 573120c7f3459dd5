// The contract between an engine and a workload. The MPI engine and the simulator both run any Experiment.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>

#include "dmebench/codec.hpp"
#include "dmebench/remote_memory.hpp"
#include "dmebench/types.hpp"
#include "experiment/network.hpp"
#include "experiment/trace.hpp"
#include "results/record.hpp"

namespace dmebench::inline experiment {

inline constexpr Duration kNever = Duration::max();

enum class Traffic : std::uint8_t {
  protocol,
  /// Heartbeats and the like. The system counts as quiet while only these are in flight.
  background,
};

/// What an engine offers one site.
class Host : Pinned {
 public:
  virtual ~Host() = default;

  /// Time since the run began, on a scale that all sites share.
  virtual Duration now() = 0;
  /// Sends to another site, over a FIFO channel with the experiment's delay.
  virtual void send(SiteId to, Bytes message, Traffic traffic) = 0;
  /// Replaces the site's one alarm, which rings once. Messages that have arrived by then are delivered first.
  virtual void set_alarm(Duration at) = 0;

  /// The harness's own word to a site, this one included. It has no added delay, and is not a protocol message.
  virtual void signal(SiteId to, std::uint64_t value) = 0;
  /// The same, once no protocol message is in flight anywhere. One may be pending in the system at a time.
  virtual void signal_when_quiet(SiteId to, std::uint64_t value) = 0;
  /// Ends the run for all sites: alarms stop, and messages are delivered until none is in flight.
  virtual void finish() = 0;

  /// In a run with faults, a site calls this as it gets what sites compete for. Says whether it goes on running.
  virtual bool acquired() { return true; }

  /// Null unless the point is one-sided.
  virtual RemoteMemory* remote_memory() { return nullptr; }
};

/// How far a site has come, for the watchdog.
struct Progress {
  /// Entries or commits so far.
  std::uint64_t completed = 0;
  /// The run is cut short as unsafe if the sites' `completed` add up to more than the highest `ceiling`.
  std::uint64_t ceiling = std::numeric_limits<std::uint64_t>::max();
  /// Since when the site has waited for others.
  Duration waiting_since = kNever;
  /// The run ends when every site is done, even though none called finish().
  bool done = false;
};

/// What the filters of faults/ tell a site.
enum class Notice : std::uint8_t {
  // Of a peer, from the failure detector.
  suspect,
  trust,
  message_missed,
  // Of the site itself. It need only record these, since the filter holds its messages and alarms back.
  crash,
  pause,
  resume,
  last_message_dropped,
  /// It is to finish the work in hand, and take on no more.
  wind_down,
};

/// All that runs at one site. The engine calls one handler at a time. If one throws, the run ends as `failed`.
class SiteProgram : Pinned {
 public:
  virtual ~SiteProgram() = default;

  virtual void start() = 0;
  virtual void on_message(SiteId from, Bytes message) = 0;
  virtual void on_alarm() = 0;
  virtual void on_signal(std::uint64_t value) = 0;
  [[nodiscard]] virtual Progress progress() const = 0;
  /// The last call: the site leaves what it knows with its experiment.
  virtual void stop() = 0;

  // For runs with faults.
  virtual void on_notice(Notice /*notice*/, SiteId /*peer*/) {}
  /// The type of a message that this site has sent.
  [[nodiscard]] virtual std::string_view name_of(Bytes /*message*/) const { return {}; }
  /// Says whether the site has done its part of the least work that the run was asked for.
  [[nodiscard]] virtual bool has_done_its_share() const { return true; }
};

/// `restless`: the sites had nothing left to do, or waited for quiet, but their messages went on.
/// `starved`: a site waited in vain while the others had turn after turn.
enum class Ending : std::uint8_t { finished, restless, stalled, starved, unsafe, failed, interrupted };

/// One repetition of one point. Each process has its own, which its sites report to.
class Experiment : Pinned {
 public:
  virtual ~Experiment() = default;

  [[nodiscard]] virtual SiteId sites() const = 0;
  [[nodiscard]] virtual const Network& network() const = 0;
  [[nodiscard]] virtual std::uint64_t seed() const = 0;
  /// How long a site may wait, with nothing completed anywhere, before the run counts as stalled.
  [[nodiscard]] virtual Duration patience() const = 0;
  /// The bytes needed to hold every site and message in one process.
  [[nodiscard]] virtual double memory_estimate() const = 0;

  virtual std::unique_ptr<SiteProgram> make_site(SiteId site, Host& host) = 0;

  /// Once sites have stopped, each other process exports what they left, and the first merges it and concludes.
  virtual void export_findings(Writer& writer) const = 0;
  virtual void merge_findings(Reader& reader) = 0;
  /// Called unless the run failed or was interrupted.
  virtual Measurement conclude(Ending ending) = 0;

  // After conclude(), for a run that was traced.
  [[nodiscard]] virtual TraceEvents trace() const { return {}; }
  [[nodiscard]] virtual std::vector<NamedGraph> graphs() const { return {}; }
};

/// A repetition that is run first and not recorded. It is short unless it is given a length.
inline constexpr int kWarmUp = -1;

struct Trial {
  int repetition = 0;
  /// About how many entries or commits to measure. It is 0 for a point whose length is fixed.
  std::uint64_t length = 0;
  /// Sites with the same number run on one host. Empty in the simulator.
  std::span<const int> host_of_site;
};

struct Point {
  PointKey key;
  std::function<std::unique_ptr<Experiment>(const Trial&)> make;
  /// Its sites need an MPI window, and block in it.
  bool one_sided = false;
  /// Of a trial. It is 0 if the options or the workload fix the length of a run.
  std::uint64_t least_length = 0;
  /// What one event costs the simulator, in time and memory, beside a mutex algorithm's.
  double event_cost = 1;
};

}  // namespace dmebench::inline experiment
