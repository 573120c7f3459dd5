// The checker and scenarios, when sites crash.
#include <gmock/gmock.h>

#include "algorithms/mutex/maekawa.hpp"
#include "algorithms/mutex/recovering.hpp"
#include "base/error.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/check/mutex_model.hpp"
#include "families/mutex/check/replay.hpp"
#include "families/mutex/setup_options.hpp"

namespace dmebench {
namespace {

using namespace check;
using namespace mutex;

using testing::ElementsAre;
using testing::HasSubstr;

MutexFindings check(const MutexInfo& algorithm, SiteId crashes) {
  const std::vector<std::uint32_t> entries(3, 1);
  return check_mutex({&algorithm, SetupOptions().make_setup(algorithm, 3), entries, {}, crashes});
}

/// The counterexample, saved as text and read back, must fail again.
void expect_caught(const MutexInfo& algorithm, SiteId crashes, Verdict verdict, const std::string& words) {
  const MutexFindings findings = check(algorithm, crashes);
  ASSERT_EQ(describe(findings.search.verdict), describe(verdict)) << findings.failure;
  EXPECT_THAT(findings.failure, HasSubstr(words));
  const std::string saved = format_scenario(findings.counterexample, "why", findings.effects);
  EXPECT_THAT(saved, HasSubstr(" crashes"));
  EXPECT_EQ(replay(parse_scenario("saved", saved), algorithm).failure, findings.failure);
}

Replay play(const std::string& algorithm, const std::string& steps) {
  return replay(parse_scenario("file", "sites 3\n" + steps), find_mutex(algorithm));
}

TEST(Crashes, StallThePlainAlgorithms) {
  expect_caught(find_mutex("centralized"), 1, Verdict::deadlock, "waits for Grant from site 0; site 0 crashed");
  expect_caught(find_mutex("ricart-agrawala"), 1, Verdict::deadlock, "waits for Reply");
  expect_caught(find_mutex("token-ring"), 1, Verdict::deadlock, "waits for Token");
}

TEST(Crashes, AMinorityDoesNotRecover) {
  expect_caught(find_mutex("centralized-ft"), 2, Verdict::deadlock, "sites 0 and 2 crashed");
}

std::optional<Setup> each_its_own_quorum(SiteId /*sites*/, const std::vector<SiteId>& /*live*/) {
  return Setup{.sites = 2, .quorums = {{0}, {1}}};
}

std::optional<Setup> only_under_site_zero(SiteId /*sites*/, const std::vector<SiteId>& live) {
  if (live.front() != 0) return std::nullopt;
  return Setup{.sites = 2, .quorums = {{0}, {0}}};
}

TEST(Crashes, PlantedFaultsInRecoveryAreCaught) {
  const MutexInfo planted{.name = "planted", .needs_quorums = true};
  const MutexInfo unsafe = recovering_info<Maekawa<MaekawaRules>, each_its_own_quorum>(planted);
  EXPECT_EQ(check(unsafe, 0).search.verdict, Verdict::passed);
  expect_caught(unsafe, 1, Verdict::unsafe, "together");
  expect_caught(recovering_info<Maekawa<MaekawaRules>, only_under_site_zero>(planted), 1, Verdict::deadlock,
                "site 0 crashed");
}

TEST(Crashes, ASiteThatCrashedInsideIsInsideNoLonger) {
  for (const char* name :
       {"centralized-ft", "ricart-agrawala-ft", "suzuki-kasami-ft", "token-ring-ft", "tree-quorum"}) {
    const Replay replayed = play(name, "1 requests\nsettle\n2 requests\n1 crashes\nfinish");
    EXPECT_EQ(replayed.failure, "") << name;
    EXPECT_THAT(replayed.entries, ElementsAre(1, 2)) << name;
  }
}

TEST(Crashes, MessagesFromTheDeadLandAndMessagesToThemAreLost) {
  const Replay replayed =
      play("ricart-agrawala-ft", "2 requests\n1 requests\n2 crashes\n1 suspects 2\n1 receives Request from 2");
  std::vector<std::string> lost;
  for (const TraceEvent& event : replayed.events) {
    if (event.kind == EventKind::lose && event.site == 2) lost.push_back(event.label);
  }
  EXPECT_THAT(lost, ElementsAre("Request"));
  EXPECT_EQ(std::ranges::count(replayed.events, EventKind::receive, &TraceEvent::kind), 1);
}

TEST(Crashes, StepsThatCannotHappenAreRefused) {
  for (const auto& [steps, reason] :
       std::vector<std::pair<std::string, std::string>>{{"0 crashes\n0 requests", "it has crashed"},
                                                        {"1 requests\n0 crashes\n0 receives from 1", "it has crashed"},
                                                        {"1 suspects 0", "site 0 has not crashed"},
                                                        {"0 crashes\n1 suspects 0\n1 suspects 0", "it does so already"},
                                                        {"1 suspects", "expected a number"}}) {
    EXPECT_THAT([text = steps] { play("centralized-ft", text); },
                testing::ThrowsMessage<InputError>(HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace dmebench
