#include "families/mutex/check/mutex_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "families/mutex/check/replay.hpp"
#include "families/mutex/check/stepped_mutex.hpp"

namespace dmebench::mutex {
namespace {

constexpr check::Flags kSawStamp = 1;
constexpr check::Flags kSawOvertaking = 2;

// An action's code is its verb, with the suspected site above it.
constexpr int kVerbBits = 8;
Verb verb_of(std::uint32_t code) { return static_cast<Verb>(code % (1U << kVerbBits)); }
SiteId peer_of(std::uint32_t code) { return static_cast<SiteId>(code >> kVerbBits); }

check::Action action(Verb verb, SiteId peer = 0) {
  return {static_cast<std::uint32_t>(verb) | (static_cast<std::uint32_t>(peer) << kVerbBits),
          verb == Verb::requests || verb == Verb::crashes};
}

const MutexInfo& checked_form(const MutexCheck& check) { return form_of(*check.algorithm, check.crashes > 0); }

/// Whether start() changes nothing, before the first request or after it.
bool starts_silently(const MutexCheck& check, SiteId self) {
  return std::ranges::all_of(std::array{false, true}, [&](bool requested) {
    try {
      SteppedMutex site(checked_form(check), self, check.setup);
      if (requested) site.request();
      const SitePhase phase = site.phase();
      Writer before;
      Writer after;
      site.algorithm().save(before);
      site.take_sent();
      site.start();
      site.algorithm().save(after);
      return site.take_sent().empty() && site.phase() == phase && std::ranges::equal(before.bytes(), after.bytes());
    } catch (const std::exception&) {
      return false;  // the search will come to the same step, and report it
    }
  });
}

/// Goal i is that site i gets in.
class MutexModel final : public check::CheckModel {
 public:
  explicit MutexModel(const MutexCheck& check) : check_(&check) {
    for (SiteId site = 0; site < check.setup.sites; ++site) {
      sites_.emplace_back(checked_form(check), site, check.setup);
      // A start that does nothing would only multiply the states and pad the counterexamples.
      if (starts_silently(check, site)) sites_.back().start();
    }
  }

  [[nodiscard]] SiteId sites() const override { return check_->setup.sites; }
  void save(SiteId site, Writer& writer) const override { sites_[site].save(writer); }
  void load(SiteId site, Reader& reader) override { sites_[site].load(reader); }

  check::LocalFacts facts(SiteId id) override {
    const SteppedMutex& site = sites_[id];
    check::LocalFacts facts{.view = views_.size(), .receives = site.started(), .crashed = site.crashed()};
    const bool asking = site.phase() == SitePhase::waiting || site.phase() == SitePhase::executing;
    views_.push_back({site.phase(), asking ? site.algorithm().stamp() : std::nullopt});
    if (site.crashed()) return facts;
    if (site.phase() == SitePhase::idle && site.requests() < check_->entries[id]) {
      facts.actions.push_back(action(Verb::requests));
    }
    if (!site.started()) facts.actions.push_back(action(Verb::starts));
    else if (site.phase() == SitePhase::executing) facts.actions.push_back(action(Verb::leaves));
    if (check_->crashes > 0) add_fault_actions(id, facts.actions);
    return facts;
  }

  [[nodiscard]] bool allows(check::Views views, SiteId /*site*/, std::uint32_t code) const override {
    const auto crashed = [&](check::View view) { return views_[view].phase == SitePhase::crashed; };
    switch (verb_of(code)) {
      case Verb::crashes: return std::ranges::count_if(views, crashed) < check_->crashes;
      case Verb::suspects: return crashed(views[peer_of(code)]);
      default: return true;
    }
  }

  std::vector<check::Outgoing> act(SiteId site, std::uint32_t code) override {
    switch (verb_of(code)) {
      case Verb::starts: sites_[site].start(); break;
      case Verb::requests: sites_[site].request(); break;
      case Verb::crashes: sites_[site].crash(); break;
      case Verb::suspects: sites_[site].suspect(peer_of(code)); break;
      default: sites_[site].leave();
    }
    return sites_[site].take_sent();
  }

  std::vector<check::Outgoing> deliver(SiteId site, SiteId from, Bytes message) override {
    sites_[site].receive(from, message);
    return sites_[site].take_sent();
  }

  [[nodiscard]] check::Judgement judge(check::Views views) const override {
    check::Judgement judgement;
    const SiteView* inside = nullptr;
    const Stamp* earliest = nullptr;
    for (std::size_t site = 0; site < views.size(); ++site) {
      const SiteView& view = views_[views[site]];
      if (view.phase == SitePhase::executing && std::exchange(inside, &view) != nullptr) judgement.safe = false;
      if (view.phase != SitePhase::waiting) continue;
      judgement.pending |= check::Flags{1} << site;
      if (view.stamp && (earliest == nullptr || *view.stamp < *earliest)) earliest = &*view.stamp;
    }
    if (inside != nullptr && inside->stamp) {
      judgement.sightings = kSawStamp | (earliest != nullptr && *earliest < *inside->stamp ? kSawOvertaking : 0);
    }
    return judgement;
  }

 private:
  struct SiteView {
    SitePhase phase;
    std::optional<Stamp> stamp;
  };

  void add_fault_actions(SiteId id, std::vector<check::Action>& actions) const {
    actions.push_back(action(Verb::crashes));
    if (!checked_form(*check_).recovers() || !sites_[id].started()) return;
    for (SiteId peer = 0; peer < sites(); ++peer) {
      if (peer != id && !sites_[id].suspects(peer)) actions.push_back(action(Verb::suspects, peer));
    }
  }

  const MutexCheck* check_;
  std::deque<SteppedMutex> sites_;
  std::vector<SiteView> views_;
};

ScenarioStep scenario_step(const MutexCheck& check, const check::Step& step) {
  if (step.action) return {.verb = verb_of(*step.action), .site = step.site, .peer = peer_of(*step.action)};
  const MutexInfo& algorithm = checked_form(check);
  const MessageType type = SteppedMutex::type_of(step.message);
  const std::vector<Field> contents = algorithm.message_fields(type, SteppedMutex::payload_of(step.message));
  return {.verb = Verb::receives,
          .site = step.site,
          .peer = step.from,
          .type = algorithm.message_names[type],
          .contents = check.search.reorder ? join_fields(contents) : ""};
}

/// Replays the counterexample for its words, which also shows that the saved scenario leads to the failure.
void explain(const MutexCheck& check, MutexFindings& findings) {
  Scenario& scenario = findings.counterexample;
  scenario = {.algorithm = check.algorithm->name,
              .setup = check.setup,
              .reorder = check.search.reorder,
              .faults = check.crashes > 0};
  for (const check::Step& step : findings.search.counterexample) scenario.steps.push_back(scenario_step(check, step));
  Replay replayed = replay(scenario, *check.algorithm);
  findings.effects = std::move(replayed.effects);
  findings.failure = std::move(replayed.failure);
  if (findings.search.verdict != check::Verdict::stuck) return;
  findings.failure = fmt::format("site {} can no longer get in unless another request is made, though messages go on",
                                 std::countr_zero(findings.search.unmet));
  scenario.steps.push_back({.verb = Verb::finish});
  findings.effects.emplace_back();
}

}  // namespace

MutexFindings check_mutex(const MutexCheck& check) {
  MutexFindings findings;
  std::optional<MutexModel> model;
  try {
    model.emplace(check);
    findings.search = check::search(*model, check.search);
  } catch (const std::exception&) {
    if (model) throw;
    findings.search.verdict = check::Verdict::failed;  // in init(), as the replay will say
  }
  const check::Verdict verdict = findings.search.verdict;
  if ((findings.search.sightings & kSawOvertaking) != 0) findings.timestamp_order = false;
  else if (verdict == check::Verdict::passed && findings.search.sightings == kSawStamp) findings.timestamp_order = true;
  if (verdict != check::Verdict::passed && verdict != check::Verdict::incomplete) explain(check, findings);
  return findings;
}

}  // namespace dmebench::mutex
