#include "families/mutex/check/replay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "families/mutex/check/stepped_mutex.hpp"
#include "families/mutex/layout.hpp"

namespace dmebench::mutex {
namespace {

/// "site 1", "sites 1 and 2", "sites 0, 1 and 2"
std::string name_sites(std::vector<SiteId> sites) {
  const SiteId last = sites.back();
  sites.pop_back();
  return sites.empty() ? fmt::format("site {}", last) : fmt::format("sites {} and {}", fmt::join(sites, ", "), last);
}

/// Case, spaces and commas make no difference.
bool matches(std::string_view wanted, std::string_view actual) {
  const auto plain = [](std::string_view text) {
    return split(lower_case(text), std::string(kScenarioSeparators) + '=');
  };
  return wanted.empty() || plain(wanted) == plain(actual);
}

class Replayer {
 public:
  Replayer(const Scenario& scenario, const MutexInfo& algorithm)
      : scenario_(&scenario), algorithm_(&algorithm), setup_(scenario.setup) {
    if (algorithm.needs_quorums && setup_.quorums.empty()) setup_.quorums = cyclic_quorums(setup_.sites);
    if (algorithm.needs_tree && setup_.toward_token.empty()) {
      setup_.toward_token = rooted_at(binary_tree(setup_.sites), setup_.token_site);
    }
  }

  Replay run() {
    try {
      for (; acting_ < setup_.sites; ++acting_) {
        sites_.emplace_back(*algorithm_, acting_, setup_);
        record({.kind = EventKind::start, .state = sites_.back().algorithm().state()});
      }
      for (const ScenarioStep& step : scenario_->steps) {
        result_.effects.emplace_back();
        take(step);
      }
      look_for_deadlock();
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      ++clock_;
      record({.kind = EventKind::note, .label = fmt::format("failed: {}", error.what())});
      fail(fmt::format("{} failed at site {}: {}", algorithm_->name, acting_, error.what()));
    }
    return std::move(result_);
  }

 private:
  struct InFlight {
    /// Its send.
    TraceEvent event;
    check::MessageBytes bytes;
  };
  using Flights = std::deque<InFlight>;

  void take(const ScenarioStep& step) {
    if (step.verb <= Verb::receives && sites_[step.site].crashed()) refuse(step, "it has crashed");
    switch (step.verb) {
      case Verb::starts:
        if (sites_[step.site].started()) refuse(step, "it has started already");
        start(step.site);
        break;
      case Verb::requests:
        require_phase(step, SitePhase::idle);
        act(step.site, {.kind = EventKind::request}, &SteppedMutex::request);
        break;
      case Verb::leaves:
        start(step.site);
        require_phase(step, SitePhase::executing);
        leave(step.site);
        break;
      case Verb::crashes: crash(step.site); break;
      case Verb::suspects:
        if (!sites_[step.peer].crashed()) refuse(step, fmt::format("site {} has not crashed", step.peer));
        if (sites_[step.site].suspects(step.peer)) refuse(step, "it does so already");
        start(step.site);
        suspect(step.site, step.peer);
        break;
      case Verb::receives:
        if (!has_message(step)) start(step.peer);
        start(step.site);
        deliver(find_message(step));
        break;
      case Verb::settle: settle(); break;
      case Verb::finish:
        while (settle() && !in(SitePhase::executing).empty()) leave(in(SitePhase::executing).front());
        break;
    }
  }

  void start(SiteId id) {
    if (sites_[id].started()) return;
    const std::size_t events = result_.events.size();
    act(id, {.kind = EventKind::note, .label = "starts"}, &SteppedMutex::start);
    if (result_.events.size() > events + 1) return;
    // It sent nothing, so it is not worth a mark in the diagram.
    result_.events.back().kind = EventKind::start;
    result_.events.back().time = std::chrono::microseconds(--clock_);
  }

  /// The steps that are bound to come, whatever the scenario says: sites start, and they suspect those that crashed.
  void catch_up() {
    for (SiteId site = 0; site < setup_.sites; ++site) start(site);
    if (!algorithm_->recovers()) return;
    for (const SiteId dead : in(SitePhase::crashed)) {
      for (SiteId site = 0; site < setup_.sites; ++site) {
        if (!sites_[site].crashed() && !sites_[site].suspects(dead)) suspect(site, dead);
      }
    }
  }

  void crash(SiteId id) {
    act(id, {.kind = EventKind::crash}, &SteppedMutex::crash);
    lose_messages_to_crashed(0);
  }

  void suspect(SiteId id, SiteId peer) {
    act(id, {.kind = EventKind::note, .label = fmt::format("suspects {}", peer)},
        [&](SteppedMutex& site) { site.suspect(peer); });
  }

  /// Looks at the flights from `first` on.
  void lose_messages_to_crashed(std::size_t first) {
    const auto lost =
        std::stable_partition(flights_.begin() + static_cast<std::ptrdiff_t>(first), flights_.end(),
                              [&](const InFlight& flight) { return !sites_[flight.event.peer].crashed(); });
    for (InFlight& flight : std::ranges::subrange(lost, flights_.end())) {
      ++clock_;
      acting_ = std::exchange(flight.event.peer, flight.event.site);
      flight.event.kind = EventKind::lose;
      record(std::move(flight.event));
    }
    flights_.erase(lost, flights_.end());
  }

  void leave(SiteId id) { act(id, {.kind = EventKind::leave}, &SteppedMutex::leave); }

  void deliver(const Flights::iterator& flight) {
    InFlight message = std::move(*flight);
    flights_.erase(flight);
    const SiteId from = message.event.site;
    const SiteId to = std::exchange(message.event.peer, from);
    message.event.kind = EventKind::receive;
    act(to, message.event, [&](SteppedMutex& site) { site.receive(from, message.bytes); });
  }

  /// Delivers the oldest message until none is left. Says whether that came to an end.
  bool settle() {
    catch_up();
    // Far more than any algorithm sends between two entries.
    const std::size_t patience = flights_.size() + 100 + (20 * sites_.size() * sites_.size());
    for (std::size_t delivered = 0; !flights_.empty(); ++delivered) {
      const bool nobody_waits = in(SitePhase::waiting).empty();
      if (algorithm_->restless && (nobody_waits || !in(SitePhase::executing).empty())) break;
      if (delivered == patience) {
        fail(fmt::format("messages go on without end{}", nobody_waits ? "" : ", and " + who_waits()));
        return false;
      }
      deliver(flights_.begin());
    }
    return true;
  }

  void act(SiteId id, TraceEvent cause, auto step) {
    acting_ = id;
    SteppedMutex& site = sites_[id];
    const bool was_inside = site.phase() == SitePhase::executing;
    ++clock_;
    const std::size_t cause_index = result_.events.size();
    record(std::move(cause));
    std::invoke(step, site);
    std::vector<check::Outgoing> sent = site.take_sent();
    result_.events[cause_index].state = site.algorithm().state();
    for (check::Outgoing& message : sent) send(std::move(message));
    if (!was_inside && site.phase() == SitePhase::executing) enter(id);
    lose_messages_to_crashed(flights_.size() - sent.size());
  }

  void enter(SiteId id) {
    record({.kind = EventKind::enter});
    add_effect("enters");
    result_.entries.push_back(id);
    const std::vector<SiteId> inside = in(SitePhase::executing);
    if (inside.size() > 1) fail(fmt::format("{} are in the critical section together", name_sites(inside)));
  }

  void send(check::Outgoing message) {
    const MessageType type = SteppedMutex::type_of(message.bytes);
    record({.kind = EventKind::send,
            .peer = message.to,
            .message = static_cast<std::uint32_t>(result_.messages++),
            .label = algorithm_->message_names[type],
            .contents = algorithm_->message_fields(type, SteppedMutex::payload_of(message.bytes))});
    flights_.push_back({result_.events.back(), std::move(message.bytes)});
    add_effect(fmt::format("sends {} to {}", label_of(flights_.back()), message.to));
  }

  void record(TraceEvent event) {
    if (result_.events.size() == limits::kDrawnEvents) {
      throw InputError("{}: it leads to more than {} events", scenario_->name, limits::kDrawnEvents);
    }
    event.site = acting_;
    event.time = std::chrono::microseconds(clock_);
    result_.events.push_back(std::move(event));
  }

  void add_effect(std::string_view effect) {
    std::string& effects = result_.effects.back();
    effects += fmt::format("{}{}", effects.empty() ? "" : "; ", effect);
  }

  void fail(std::string failure) {
    if (result_.failure.empty()) result_.failure = std::move(failure);
  }

  void look_for_deadlock() {
    const auto stopped = [&] {
      return flights_.empty() && in(SitePhase::executing).empty() && !in(SitePhase::waiting).empty();
    };
    if (stopped()) catch_up();
    if (stopped()) fail(fmt::format("nobody is inside and no message is in flight, but {}", who_waits()));
  }

  [[nodiscard]] std::string who_waits() const {
    std::vector<std::string> waits;
    for (const SiteId site : in(SitePhase::waiting)) {
      const std::optional<Awaited> awaited = sites_[site].algorithm().awaited();
      waits.push_back(fmt::format("site {} waits", site));
      if (awaited) waits.back() += " for " + awaited->what;
      if (awaited && !awaited->from.empty()) waits.back() += " from " + name_sites(awaited->from);
    }
    if (const std::vector<SiteId> dead = in(SitePhase::crashed); !dead.empty())
      waits.push_back(name_sites(dead) + " crashed");
    return fmt::format("{}", fmt::join(waits, "; "));
  }

  [[nodiscard]] std::vector<SiteId> in(SitePhase phase) const {
    std::vector<SiteId> found;
    for (SiteId site = 0; site < setup_.sites; ++site) {
      if (sites_[site].phase() == phase) found.push_back(site);
    }
    return found;
  }

  static std::string label_of(const InFlight& flight) {
    const TraceEvent& send = flight.event;
    return send.contents.empty() ? send.label : fmt::format("{}({})", send.label, join_fields(send.contents));
  }

  static bool on_channel(const InFlight& flight, const ScenarioStep& step) {
    return flight.event.site == step.peer && flight.event.peer == step.site;
  }

  [[nodiscard]] bool has_message(const ScenarioStep& step) const {
    return std::ranges::any_of(flights_, [&](const InFlight& flight) { return on_channel(flight, step); });
  }

  Flights::iterator find_message(const ScenarioStep& step) {
    std::vector<std::string> passed;
    for (auto flight = flights_.begin(); flight != flights_.end(); ++flight) {
      if (!on_channel(*flight, step)) continue;
      if (matches(step.type, flight->event.label) && matches(step.contents, join_fields(flight->event.contents))) {
        if (passed.empty() || scenario_->reorder) return flight;
        refuse(step, fmt::format("{} is ahead of it; add `reorder` to let messages overtake", passed.front()));
      }
      passed.push_back(label_of(*flight));
    }
    refuse(step, passed.empty() ? "no message is on that channel"
                                : fmt::format("that channel holds only {}", fmt::join(passed, ", ")));
  }

  void require_phase(const ScenarioStep& step, SitePhase phase) const {
    const SitePhase actual = sites_[step.site].phase();
    if (actual != phase) refuse(step, "it is " + describe(actual));
  }

  [[noreturn]] void refuse(const ScenarioStep& step, std::string_view reason) const {
    throw InputError("{}:{}: `{}` cannot happen under {}: {}", scenario_->name, step.line, format_step(step),
                     algorithm_->name, reason);
  }

  const Scenario* scenario_;
  const MutexInfo* algorithm_;
  Setup setup_;
  std::deque<SteppedMutex> sites_;
  /// Oldest first.
  Flights flights_;
  SiteId acting_ = 0;
  std::int64_t clock_ = 0;
  Replay result_;
};

}  // namespace

Replay replay(const Scenario& scenario, const MutexInfo& algorithm) {
  return Replayer(scenario, form_of(algorithm, scenario.faults)).run();
}

}  // namespace dmebench::mutex
