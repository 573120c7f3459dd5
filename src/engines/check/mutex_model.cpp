#include "engines/check/mutex_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "engines/check/replay.hpp"
#include "engines/check/stepped_mutex.hpp"

namespace dmebench {
namespace {

constexpr Flags kSawStamp = 1;
constexpr Flags kSawOvertaking = 2;

Action action(Verb verb) { return {static_cast<std::uint32_t>(verb), verb == Verb::requests}; }

/// Whether start() changes nothing, before the first request or after it.
bool starts_silently(const MutexCheck& check, SiteId self) {
  return std::ranges::all_of(std::array{false, true}, [&](bool requested) {
    try {
      SteppedMutex site(*check.algorithm, self, check.setup);
      if (requested) site.request();
      const SitePhase phase = site.phase();
      Writer before;
      Writer after;
      site.algorithm().save(before);
      const bool sent = !site.start().empty();
      site.algorithm().save(after);
      return !sent && site.phase() == phase && std::ranges::equal(before.bytes(), after.bytes());
    } catch (const std::exception&) {
      return false;  // the search will come to the same step, and report it
    }
  });
}

/// Goal i is that site i gets in.
class MutexModel final : public CheckModel {
 public:
  explicit MutexModel(const MutexCheck& check) : check_(&check) {
    for (SiteId site = 0; site < check.setup.sites; ++site) {
      sites_.emplace_back(*check.algorithm, site, check.setup);
      // A start that does nothing would only multiply the states and pad the counterexamples.
      if (starts_silently(check, site)) sites_.back().start();
    }
  }

  [[nodiscard]] SiteId sites() const override { return check_->setup.sites; }
  void save(SiteId site, Writer& writer) const override { sites_[site].save(writer); }
  void load(SiteId site, Reader& reader) override { sites_[site].load(reader); }

  LocalFacts facts(SiteId id) override {
    const SteppedMutex& site = sites_[id];
    LocalFacts facts{.view = views_.size(), .receives = site.started()};
    views_.push_back({site.phase(), site.phase() == SitePhase::idle ? std::nullopt : site.algorithm().stamp()});
    if (site.phase() == SitePhase::idle && site.requests() < check_->entries[id]) {
      facts.actions.push_back(action(Verb::requests));
    }
    if (!site.started()) facts.actions.push_back(action(Verb::starts));
    else if (site.phase() == SitePhase::executing) facts.actions.push_back(action(Verb::leaves));
    return facts;
  }

  std::vector<Outgoing> act(SiteId site, std::uint32_t code) override {
    switch (static_cast<Verb>(code)) {
      case Verb::starts: return sites_[site].start();
      case Verb::requests: return sites_[site].request();
      default: return sites_[site].leave();
    }
  }

  std::vector<Outgoing> deliver(SiteId site, SiteId from, Bytes message) override {
    return sites_[site].receive(from, message);
  }

  [[nodiscard]] Judgement judge(Views views) const override {
    Judgement judgement;
    const SiteView* inside = nullptr;
    const Stamp* earliest = nullptr;
    for (std::size_t site = 0; site < views.size(); ++site) {
      const SiteView& view = views_[views[site]];
      if (view.phase == SitePhase::executing && std::exchange(inside, &view) != nullptr) judgement.safe = false;
      if (view.phase != SitePhase::waiting) continue;
      judgement.pending |= Flags{1} << site;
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

  const MutexCheck* check_;
  std::deque<SteppedMutex> sites_;
  std::vector<SiteView> views_;
};

ScenarioStep scenario_step(const MutexCheck& check, const Step& step) {
  if (step.action) return {.verb = static_cast<Verb>(*step.action), .site = step.site};
  const MessageType type = SteppedMutex::type_of(step.message);
  const std::vector<Field> contents = check.algorithm->message_fields(type, SteppedMutex::payload_of(step.message));
  return {.verb = Verb::receives,
          .site = step.site,
          .from = step.from,
          .type = check.algorithm->message_names[type],
          .contents = check.search.reorder ? join_fields(contents) : ""};
}

/// Replays the counterexample for its words, which also shows that the saved scenario leads to the failure.
void explain(const MutexCheck& check, MutexFindings& findings) {
  Scenario& scenario = findings.counterexample;
  scenario = {.algorithm = check.algorithm->name, .setup = check.setup, .reorder = check.search.reorder};
  for (const Step& step : findings.search.counterexample) scenario.steps.push_back(scenario_step(check, step));
  Replay replayed = replay(scenario, *check.algorithm);
  findings.effects = std::move(replayed.effects);
  findings.failure = std::move(replayed.failure);
  if (findings.search.verdict != Verdict::stuck) return;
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
    findings.search = search(*model, check.search);
  } catch (const std::exception&) {
    if (model) throw;
    findings.search.verdict = Verdict::failed;  // in init(), as the replay will say
  }
  const Verdict verdict = findings.search.verdict;
  if ((findings.search.sightings & kSawOvertaking) != 0) findings.timestamp_order = false;
  else if (verdict == Verdict::passed && findings.search.sightings == kSawStamp) findings.timestamp_order = true;
  if (verdict != Verdict::passed && verdict != Verdict::incomplete) explain(check, findings);
  return findings;
}

}  // namespace dmebench
