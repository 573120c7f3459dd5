#include <gmock/gmock.h>

#include <set>

#include "dmebench/mutex.hpp"
#include "engines/check/state_store.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/check/mutex_model.hpp"
#include "families/mutex/check/replay.hpp"
#include "families/mutex/check/stepped_mutex.hpp"
#include "families/mutex/setup_options.hpp"

namespace dmebench {
namespace {

using namespace check;
using namespace mutex;

using testing::HasSubstr;

MutexCheck case_of(const MutexInfo& algorithm, SiteId sites, std::uint32_t entries, bool reorder = false) {
  return {&algorithm, SetupOptions().make_setup(algorithm, sites), std::vector(sites, entries), {.reorder = reorder}};
}

MutexFindings check_named(const std::string& name, SiteId sites, std::uint32_t entries, bool reorder = false) {
  return check_mutex(case_of(find_mutex(name), sites, entries, reorder));
}

/// The counterexample, saved as text and read back, must fail again.
void expect_caught(const MutexFindings& findings, Verdict verdict, const std::string& words) {
  ASSERT_EQ(describe(findings.search.verdict), describe(verdict)) << findings.failure;
  EXPECT_THAT(findings.failure, HasSubstr(words));
  const Scenario saved = parse_scenario("saved", format_scenario(findings.counterexample, "why", findings.effects));
  const std::string failure = replay(saved, find_mutex(saved.algorithm)).failure;
  EXPECT_EQ(failure, findings.failure);
}

TEST(Check, FindsTheFlawsOfTheTaughtForms) {
  expect_caught(check_named("maekawa-basic", 3, 1), Verdict::deadlock, "site 2 waits for Grant from site 0");
  EXPECT_EQ(check_named("singhal-basic", 3, 1).search.verdict, Verdict::passed);
  expect_caught(check_named("singhal-basic", 3, 2), Verdict::deadlock, "waits for Token");
}

TEST(Check, LamportNeedsFifoAndTheCounterexampleIsShortest) {
  const MutexFindings findings = check_named("lamport", 2, 1, true);
  expect_caught(findings, Verdict::unsafe, "sites 0 and 1 are in the critical section together");
  EXPECT_EQ(findings.counterexample.steps.size(), 4);  // each site must request, and hear from the other
}

TEST(Check, CatchesEveryPlantedFault) {
  expect_caught(check_named("no-tie-break", 2, 1), Verdict::unsafe, "together");
  expect_caught(check_named("two-tokens", 3, 1), Verdict::unsafe, "together");
  expect_caught(check_named("dropped-reply", 2, 1), Verdict::deadlock, "site 1 waits for Reply from site 0");
  expect_caught(check_named("throws", 2, 1), Verdict::failed, "throws failed at site 1: planted exception");
  expect_caught(check_named("bad-site", 2, 1), Verdict::failed, "it sent to site 2");
  expect_caught(check_named("raymond-asks-once", 3, 1), Verdict::deadlock, "waits for Token");
  expect_caught(check_named("suzuki-kasami-stale", 3, 1), Verdict::failed, "it entered without asking");
}

TEST(Check, MaekawaMustFailTheDisplacedRequest) {
  MutexCheck trap = case_of(find_mutex("maekawa-no-failed"), 4, 1);
  trap.setup.quorums = {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}};
  trap.entries[0] = 0;
  expect_caught(check_mutex(trap), Verdict::deadlock, "waits for Grant");
  trap.algorithm = &find_mutex("maekawa");
  EXPECT_EQ(check_mutex(trap).search.verdict, Verdict::passed);
}

TEST(Check, SaysWhetherEntryFollowsTimestamps) {
  EXPECT_EQ(check_named("lamport", 3, 1).timestamp_order, true);
  EXPECT_EQ(check_named("ricart-agrawala", 3, 1).timestamp_order, true);
  EXPECT_EQ(check_named("maekawa", 3, 1).timestamp_order, false);
  EXPECT_EQ(check_named("raymond", 3, 1).timestamp_order, std::nullopt);
}

TEST(Check, ASpentBudgetIsNeverAPass) {
  MutexCheck big = case_of(find_mutex("ricart-agrawala"), 6, 2);
  big.search.memory_budget = 2 << 20;
  const MutexFindings findings = check_mutex(big);
  EXPECT_EQ(findings.search.verdict, Verdict::incomplete);
  EXPECT_EQ(findings.search.reason, "out of memory");
  EXPECT_EQ(findings.timestamp_order, std::nullopt);
}

enum class Vice : std::uint8_t { does_nothing, never_stops_the_token, talks_to_itself, bad_init, waits_for_a_rival };

template <Vice kVice>
struct Useless {
  struct Token {};
  using Site = Protocol<Token>;
  bool waiting = false;

  static void init(const Site& /*site*/) {
    if (kVice == Vice::bad_init) throw std::runtime_error("no setup");
  }
  static void start(Site& site) {
    if (kVice == Vice::never_stops_the_token && site.self() == 0) site.send(1, Token{});
  }
  void request(Site& site) {
    waiting = true;
    if (kVice == Vice::talks_to_itself) site.send(site.self(), Token{});
    if (kVice == Vice::waits_for_a_rival && site.self() == 1) site.send(0, Token{});
  }
  void on(Site& site, SiteId from, Token token) {
    if (kVice != Vice::waits_for_a_rival) site.send(from, token);
    else if (std::exchange(waiting, false)) site.enter();
  }
  static void release(Site& /*site*/) {}
};

template <Vice kVice>
MutexFindings check_useless() {
  const MutexInfo info{.name = "useless",
                       .make = [](MutexLink& link) -> std::unique_ptr<MutexAlgorithm> {
                         return std::make_unique<detail::MutexAdapter<Useless<kVice>>>(link);
                       },
                       .message_names = {"Token"},
                       .message_fields = &Useless<kVice>::Site::Receiver::fields};
  return check_mutex(case_of(info, 2, 1));
}

TEST(Check, AnAlgorithmThatNeverGrantsDoesNotPass) {
  EXPECT_EQ(check_useless<Vice::does_nothing>().search.verdict, Verdict::deadlock);
  const MutexFindings restless = check_useless<Vice::never_stops_the_token>();
  EXPECT_EQ(restless.search.verdict, Verdict::stuck);
  EXPECT_THAT(restless.failure, HasSubstr("site 0 can no longer get in"));
}

TEST(Check, AWaitingSiteMayNotDependOnAnotherRequest) {
  const MutexFindings findings = check_useless<Vice::waits_for_a_rival>();
  EXPECT_EQ(findings.search.verdict, Verdict::deadlock);
  EXPECT_THAT(findings.failure, testing::EndsWith("site 0 waits"));
}

TEST(Check, NamesAnAlgorithmThatBreaksItsInterface) {
  EXPECT_THAT(check_useless<Vice::talks_to_itself>().failure, HasSubstr("useless failed at site 0: it sends messages"));
  EXPECT_EQ(check_useless<Vice::bad_init>().failure, "useless failed at site 0: no setup");
}

/// Site 0 sends the numbers 1 to 3. Site 1 remembers which have come. A view is the site's whole state.
class Counting : public CheckModel {
 public:
  [[nodiscard]] SiteId sites() const override { return 2; }
  void save(SiteId site, Writer& writer) const override { encode(writer, states_.at(site)); }
  void load(SiteId site, Reader& reader) override { decode(reader, states_.at(site)); }
  LocalFacts facts(SiteId site) override {
    return {states_.at(site), std::vector<Action>(site == 0 && states_[0] < 3 ? 1 : 0)};
  }
  std::vector<Outgoing> act(SiteId /*site*/, std::uint32_t /*action*/) override {
    return {{1, {static_cast<std::byte>(states_[0]++)}}};
  }
  std::vector<Outgoing> deliver(SiteId /*site*/, SiteId /*from*/, Bytes message) override {
    states_[1] |= View{1} << static_cast<int>(message[0]);
    return {};
  }
  [[nodiscard]] Judgement judge(Views views) const override { return {.pending = views[1] == 0b111 ? 0U : 1U}; }

 private:
  std::array<View, 2> states_{};
};

TEST(Search, VisitsEachStateOnce) {
  Counting fifo;
  EXPECT_EQ(search(fifo, {}).states, 1 + 2 + 3 + 4);  // a prefix of what was sent has arrived
  Counting any_order;
  EXPECT_EQ(search(any_order, {.reorder = true}).states, 1 + 2 + 4 + 8);  // a subset has
}

TEST(Search, ObeysGuards) {
  struct OneAtATime : Counting {
    [[nodiscard]] bool allows(Views views, SiteId /*site*/, std::uint32_t /*action*/) const override {
      return views[1] + 1 == View{1} << views[0];
    }
  } one_at_a_time;
  EXPECT_EQ(search(one_at_a_time, {.reorder = true}).states, 7);
}

TEST(Search, StatesWithOneHashStayApart) {
  StateStore store(2);
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t word = 0; word < 1000; ++word) {
      EXPECT_EQ(store.insert(std::array{7U, word}, 0xFFFFFFFF), std::pair(word, round == 0));
    }
  }
}

/// Counts states with no interning, memos or hashing: whole systems in a std::set.
std::size_t count_naively(const MutexCheck& check) {
  using System = std::pair<std::vector<MessageBytes>, std::map<std::pair<SiteId, SiteId>, std::vector<MessageBytes>>>;
  const auto saved = [](const SteppedMutex& site) {
    Writer writer;
    site.save(writer);
    return MessageBytes(writer.bytes().begin(), writer.bytes().end());
  };
  std::vector<System> open(1);
  for (SiteId id = 0; id < check.setup.sites; ++id) {
    SteppedMutex site(*check.algorithm, id, check.setup);
    site.start();
    open[0].first.push_back(saved(site));
  }
  std::set<System> seen(open.begin(), open.end());
  const auto follow = [&](System next, SiteId id, auto step) {
    SteppedMutex site(*check.algorithm, id, check.setup);
    Reader reader(next.first[id]);
    site.load(reader);
    step(site);
    for (const Outgoing& sent : site.take_sent()) next.second[{id, sent.to}].push_back(sent.bytes);
    next.first[id] = saved(site);
    std::erase_if(next.second, [](const auto& channel) { return channel.second.empty(); });
    for (auto& [ends, messages] : next.second) {
      if (check.search.reorder) std::ranges::sort(messages);
    }
    if (seen.insert(next).second) open.push_back(next);
  };
  while (!open.empty()) {
    const System system = open.back();
    open.pop_back();
    for (SiteId id = 0; id < check.setup.sites; ++id) {
      follow(system, id, [&](SteppedMutex& site) {
        if (site.phase() == SitePhase::executing) site.leave();
        else if (site.phase() == SitePhase::idle && site.requests() < check.entries[id]) site.request();
      });
    }
    for (const auto& channel : system.second) {
      for (std::size_t index = 0; index < (check.search.reorder ? channel.second.size() : 1); ++index) {
        System next = system;
        std::vector<MessageBytes>& rest = next.second[channel.first];
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(index));
        follow(next, channel.first.second,
               [&](SteppedMutex& site) { return site.receive(channel.first.first, channel.second[index]); });
      }
    }
  }
  return seen.size();
}

TEST(Search, AgreesWithANaiveSearch) {
  for (const MutexCheck& each : {case_of(find_mutex("lamport"), 2, 2), case_of(find_mutex("maekawa"), 3, 1),
                                 case_of(find_mutex("suzuki-kasami"), 3, 1, true)}) {
    EXPECT_EQ(check_mutex(each).search.states, count_naively(each)) << each.algorithm->name;
  }
}

}  // namespace
}  // namespace dmebench
