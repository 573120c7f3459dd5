#include "report/diagrams/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>
#include <tuple>

namespace dmebench::diagrams {
namespace {

bool arrives(const TraceEvent& event) { return event.kind == EventKind::receive || event.kind == EventKind::lose; }

/// Whether the event belongs to the same run of a handler as the site's event before it.
bool follows_on(const TraceEvent& event) {
  return (event.kind == EventKind::send || event.kind == EventKind::enter) && event.state.empty();
}

/// Merges the sites' sequences by time, holding back each arrival until its send has been placed.
class Merger {
 public:
  Merger(const TraceEvents& events, SiteId sites) : queues_(sites) {
    for (const TraceEvent& event : events) {
      queues_.at(event.site).push_back(&event);
      if (event.kind == EventKind::send) sends_[key_of(event)];
    }
    for (std::size_t placed = 0; placed < events.size(); ++placed) place(next_site());
  }

  std::vector<Moment> take() { return std::move(moments_); }

 private:
  using MessageKey = std::tuple<SiteId, SiteId, std::uint32_t>;

  static MessageKey key_of(const TraceEvent& event) {
    if (arrives(event)) return {event.peer, event.site, event.message};
    return {event.site, event.peer, event.message};
  }

  [[nodiscard]] bool ready(const TraceEvent& event) const {
    if (!arrives(event)) return true;
    const auto send = sends_.find(key_of(event));
    return send == sends_.end() || send->second.has_value();
  }

  [[nodiscard]] bool continues_step(const TraceEvent& event) const {
    if (moments_.empty() || !follows_on(event)) return false;
    const TraceEvent& last = *moments_.back().event;
    return last.site == event.site && last.kind != EventKind::start;
  }

  [[nodiscard]] SiteId next_site() const {
    const auto rank = [&](const TraceEvent& event) {
      // A site's first state is known from the beginning, however late its process began.
      const Duration time = event.kind == EventKind::start && moments_.size() < queues_.size() ? Duration::min()  //
                                                                                               : event.time;
      return std::pair{time, !continues_step(event)};
    };
    const TraceEvent* best = nullptr;
    for (const auto& queue : queues_) {
      if (queue.empty() || (best != nullptr && rank(*best) <= rank(*queue.front()))) continue;
      if (ready(*queue.front())) best = queue.front();
    }
    if (best == nullptr) throw std::logic_error("a trace has a message that arrives before it is sent");
    return best->site;
  }

  void place(SiteId site) {
    const TraceEvent& event = *queues_[site].front();
    queues_[site].pop_front();
    const bool is_start = event.kind == EventKind::start;
    if (!is_start) now_ = std::max(now_, event.time);
    if (!is_start && !continues_step(event)) ++step_;
    Moment moment{.event = &event, .time = now_, .step = step_};
    if (event.kind == EventKind::send) {
      sends_[key_of(event)] = moments_.size();
    } else if (arrives(event) && sends_.contains(key_of(event))) {
      moment.partner = sends_[key_of(event)];
      moments_[*moment.partner].partner = moments_.size();
    }
    moments_.push_back(moment);
  }

  std::vector<std::deque<const TraceEvent*>> queues_;
  /// Where each send is among the moments, once it is placed.
  std::map<MessageKey, std::optional<std::size_t>> sends_;
  std::vector<Moment> moments_;
  Duration now_{};
  std::size_t step_ = 0;
};

Activity activity_after(EventKind kind, Activity before) {
  switch (kind) {
    case EventKind::request: return Activity::waiting;
    case EventKind::enter: return Activity::inside;
    case EventKind::leave: return Activity::idle;
    case EventKind::crash: return Activity::crashed;
    default: return before;
  }
}

/// A pause lies over whatever the site was doing, until its next event.
void find_spells(Timeline& timeline, SiteId sites) {
  struct Site {
    Activity activity = Activity::idle;
    std::optional<std::size_t> spell;
    std::optional<std::size_t> pause;
  };
  std::vector<Site> states(sites);
  for (std::size_t index = 0; index < timeline.moments.size(); ++index) {
    Moment& moment = timeline.moments[index];
    Site& site = states[moment.event->site];
    const auto change = [&](std::optional<std::size_t>& spell, Activity activity) {
      if (spell) timeline.spells[*std::exchange(spell, std::nullopt)].to = index;
      if (activity == Activity::idle) return;
      spell = timeline.spells.size();
      timeline.spells.push_back({moment.event->site, activity, index});
    };
    const Activity after = activity_after(moment.event->kind, site.activity);
    if (std::exchange(site.activity, after) != after) change(site.spell, after);
    change(site.pause, moment.event->kind == EventKind::pause ? Activity::paused : Activity::idle);
    moment.activity = site.pause ? Activity::paused : after;
  }
}

}  // namespace

Timeline order_by_cause(const TraceEvents& events, SiteId sites) {
  Timeline timeline{.moments = Merger(events, sites).take()};
  find_spells(timeline, sites);
  return timeline;
}

std::string message_in_full(const TraceEvent& event) {
  return event.contents.empty() ? event.label : fmt::format("{}({})", event.label, join_fields(event.contents));
}

std::string event_in_words(const TraceEvent& event) {
  const auto labelled = [&](const char* verb) { return verb + (event.label.empty() ? "" : " (" + event.label + ")"); };
  switch (event.kind) {
    case EventKind::start: return labelled("starts");
    case EventKind::request: return labelled("requests");
    case EventKind::enter: return labelled("enters");
    case EventKind::leave: return labelled("leaves");
    case EventKind::send: return fmt::format("sends {} to site {}", message_in_full(event), event.peer);
    case EventKind::receive: return fmt::format("receives {} from site {}", message_in_full(event), event.peer);
    case EventKind::lose: return fmt::format("never gets {} from site {}", message_in_full(event), event.peer);
    case EventKind::crash: return labelled("crashes");
    case EventKind::pause: return labelled("pauses");
    case EventKind::note: break;
  }
  return event.label;
}

}  // namespace dmebench::diagrams
