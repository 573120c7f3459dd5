#include "families/mutex/check/scenario.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/check/replay.hpp"
#include "tests/support/file_forms.hpp"
#include "tests/support/paths.hpp"

namespace dmebench::test {
namespace {

using namespace mutex;

using testing::ElementsAre;
using testing::HasSubstr;

Replay play(const std::string& file, const std::string& algorithm) {
  return replay(read_scenario(source_path("jobs/scenarios/" + file + ".scenario")), find_mutex(algorithm));
}

std::string rewritten(const Scenario& scenario) {
  return format_scenario(scenario, "", std::vector<std::string>(scenario.steps.size()));
}

TEST(Scenario, EveryShippedOneRunsUnderItsOwnAlgorithm) {
  for (const auto& file : std::filesystem::directory_iterator(source_path("jobs/scenarios"))) {
    if (file.path().extension() != ".scenario") continue;
    const Scenario scenario = read_scenario(file);
    const MutexInfo& algorithm = find_mutex(scenario.algorithm);
    const bool sound = algorithm.flaw.empty() && !(algorithm.needs_fifo && scenario.reorder);
    EXPECT_EQ(replay(scenario, algorithm).failure.empty(), sound) << file;
  }
}

TEST(Scenario, TheSmallerTimestampEntersFirst) {
  for (const auto& [algorithm, messages] : {std::pair{"lamport", 12}, {"lamport-basic", 11}, {"ricart-agrawala", 8}}) {
    const Replay run = play("two-requests", algorithm);
    EXPECT_THAT(run.entries, ElementsAre(1, 0));
    EXPECT_EQ(run.messages, messages);
    EXPECT_THAT(run.effects[0], HasSubstr("Request(time=2)"));
    EXPECT_THAT(run.effects[1], HasSubstr("Request(time=1)"));
    EXPECT_THAT(play("equal-timestamps", algorithm).entries, ElementsAre(0, 1));
  }
}

TEST(Scenario, TheCoordinatorSaysNothingUntilItCanGrant) {
  const Replay run = play("centralized", "centralized");
  EXPECT_THAT(run.entries, ElementsAre(1, 2));
  EXPECT_EQ(run.messages, 6);
  EXPECT_EQ(run.effects[4], "");
}

TEST(Scenario, MaekawaServesTheRequestsThatDeadlockItsBasicForm) {
  EXPECT_EQ(play("maekawa-lone-request", "maekawa").messages, 6);
  const Replay correct = play("maekawa-three-requests", "maekawa");
  EXPECT_THAT(correct.entries, testing::UnorderedElementsAre(0, 1, 2));
  EXPECT_EQ(correct.failure, "");
  const Replay basic = play("maekawa-three-requests", "maekawa-basic");
  EXPECT_THAT(basic.entries, ElementsAre());
  EXPECT_THAT(basic.failure, HasSubstr("site 0 waits for Grant from site 1; site 1 waits for Grant from site 5; "
                                       "site 2 waits for Grant from site 2"));
}

TEST(Scenario, RaymondAsksOnceForTwoAndAsksAgain) {
  const Replay run = play("raymond", "raymond");
  EXPECT_THAT(run.entries, ElementsAre(3, 4, 2));
  EXPECT_EQ(run.effects[3], "");
  EXPECT_THAT(run.effects[5], testing::AllOf(HasSubstr("Token"), HasSubstr("Request")));
  EXPECT_EQ(run.messages, 2 * (2 + 2 + 3));
}

TEST(Scenario, TheRingServesInItsOwnOrder) {
  EXPECT_THAT(play("token-ring", "token-ring").entries, ElementsAre(1, 3, 1));
}

TEST(Scenario, SuzukiKasamiPassesTheTextbooksToken) {
  const Replay run = play("suzuki-kasami", "suzuki-kasami");
  EXPECT_THAT(run.entries, ElementsAre(0, 1, 2, 0, 3));
  EXPECT_EQ(run.messages, 5 * 5);
  EXPECT_EQ(run.effects[5], "sends Token(served=[1,0,0,0,0] queue=[2]) to 1");
  EXPECT_EQ(run.effects[10], "sends Token(served=[1,1,0,0,0] queue=[0,3]) to 2");
  const auto leave = std::ranges::find_if(
      run.events, [](const TraceEvent& event) { return event.kind == EventKind::leave && event.site == 1; });
  EXPECT_THAT(join_fields(leave->state), HasSubstr("requested=[2,1,1,1,0]"));
}

TEST(Scenario, FinishServesEveryRequestUnderEveryAlgorithm) {
  const Scenario scenario = parse_scenario("s", "sites 5\ntoken 3\n4 requests\n1 requests\n2 requests\nfinish\n");
  for (const MutexInfo* algorithm : select_mutexes("all")) {
    const Replay run = replay(scenario, *algorithm);
    EXPECT_THAT(run.entries, testing::UnorderedElementsAre(1, 2, 4)) << algorithm->name;
    EXPECT_EQ(run.failure, "") << algorithm->name;
  }
}

TEST(Scenario, ReadsBackWhatItWrites) {
  const std::string text =
      "algorithm raymond\nsites 2\ntoken 1\nclocks 4 0\nquorum 0: 0 1\nquorum 1: 1\ntree 1 1\ngroups 0 1\n"
      "cohort-bound 2\nreorder\n\nsite 0 starts\nsite 0 requests\nsite 1 receives from site 0\n"
      "site 0 receives Token from site 1 with a=1 b=2\nsite 0 leaves\nsettle\nfinish\n";
  EXPECT_EQ(rewritten(parse_scenario("s", text)), text);
}

TEST(Scenario, EveryFormOfATableGivesTheSameStepsOrNamesItsLine) {
  const Scratch scratch;
  const auto forms = file_forms({{"sites", "2"}, {"site", "0", "requests"}, {"site 1", "receives from", "site 0"}});
  for (const auto& [form, text] : forms) {
    const auto read = [file = scratch.write("s", text)] { return rewritten(read_scenario(file)); };
    // Nothing tells a title or a note from a mistyped setting.
    if (form.starts_with("title") || form == "extra column") {
      EXPECT_THAT(read, testing::ThrowsMessage<InputError>(testing::ContainsRegex("s:1: .* starts with #"))) << form;
    } else {
      EXPECT_EQ(read(), "algorithm \nsites 2\n\nsite 0 requests\nsite 1 receives from site 0\n") << form;
    }
  }
}

TEST(Scenario, ReadsFilesAsPeopleTypeThem) {
  const Scratch scratch;
  const std::string clean = "algorithm lamport\nsites 2\nclocks 1 0\n\nsite 0 requests\nsite 1 receives from site 0\n";
  for (const std::string_view text : {
           "\xEF\xBB\xBF"
           "algorithm lamport\r\nsites 2\r\nclocks 1 0\r\nsite 0 requests\r\nsite 1 receives from site 0",
           "algorithm lamport\rsites 2\rclocks 1 0\r0 requests\r1 receives from 0\r",
           "# title\n\n  Algorithm:\tlamport  \nSITES: 2 # two\nclocks 1, 0\n \t\n\tSite 0\u00a0Requests\n"
           "1  RECEIVES  From  Site 0#\n\n\n",
       }) {
    EXPECT_EQ(rewritten(read_scenario(scratch.write("s", text))), clean) << text;
  }
}

TEST(Scenario, AMistakeGetsItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "s: it has no steps"},
      {"0 requests", "s:1: `sites N` must come first"},
      {"sites 100000", "s:1: '100000' is not a whole number from 1 to 64"},
      {"sites 2\n\n2 requests", "s:3: '2' is not a whole number from 0 to 1"},
      {"sites 2\n0 reqests", "requests"},
      {"sites 2\n0", "s:2: expected what the site does"},
      {"sites 2\n0 requests now", "s:2: 'now' is not expected"},
      {"sites 2\nsites 3", "s:2: `sites` is already given on line 1"},
      {"sites 2\n0 requests\ntoken 1", "s:3: `token` must come before the first step"},
      {"sites 2\nclocks 1", "s:2: expected 2 numbers"},
      {"sites 2\ntree 1 0", "s:2: these parents make no tree"},
      {"sites 2\ntree 0 1", "s:2: these parents make no tree"},
      {"sites 2\nquorum 0: 0\nquorum 1: 1\nfinish", "do not intersect"},
      {"sites 2\n0 leaves", "s:2: `site 0 leaves` cannot happen under lamport: it is idle"},
      {"sites 2\n0 requests\n0 requests", "it is waiting"},
      {"sites 2\n0 receives from 1", "no message is on that channel"},
      {"sites 2\n0 requests\n1 receives Reply from 0", "holds only Request(time=1)"},
      {"sites 2\n0 requests\n1 requests\n0 receives from 1\n1 receives reply from 0", "add `reorder`"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { replay(parse_scenario("s", mistake.first), find_mutex("lamport")); },
                testing::ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace dmebench::test
