// --schedule files, as people save them.
#include "families/deadlock/schedule_file.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "input/table.hpp"
#include "tests/support/deadlock_runs.hpp"
#include "tests/support/file_forms.hpp"
#include "tests/support/paths.hpp"

namespace dmebench::test {
namespace {

using namespace deadlock;

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Workload read(const std::string& text, WaitModel model = WaitModel::all) {
  const Scratch scratch;
  return read_schedule("case.csv", input::read_text_file(scratch.write("case.csv", text)), model);
}

TEST(ScheduleFile, EveryFormGivesTheSameSchedule) {
  const auto forms = file_forms({{"process", "action", "resource", "mode"},
                                 {"Zoë", "lock", "row 1", "Shared"},
                                 {"b", "LOCK", "row 1", ""},
                                 {"Zoë", "Commit", "", ""}});
  for (const auto& [form, text] : forms) {
    SCOPED_TRACE(form);
    const Workload schedule = read(text);
    EXPECT_THAT(schedule.process_names, ElementsAre("Zoë", "b"));
    EXPECT_THAT(schedule.resource_names, ElementsAre("row 1"));
    EXPECT_THAT(schedule.turns, ElementsAre(0, 1, 0, 1));  // b commits after the last row
    EXPECT_EQ(schedule.script(0, 0, 0)->at(0).at(0).mode, LockMode::shared);
    EXPECT_EQ(schedule.setting, read(forms.at("clean")).setting);
  }
}

TEST(ScheduleFile, TextbookNotationIsTheSameAsATable) {
  const std::string table = read("process,action,resource\n1,read,x\n12,write,y\n1,commit\n12,write,x\n").setting;
  for (const char* text :
       {"r1(x) w12(y) c1 w12(x)", "S1: R1[x]; W12[y]; C1; W12[x];\r\n", "```text\nr1(x)w12(y)c1w12(x)\n```",
        "# a comment\nH =\nb1, r_1( x ),\nw12 (y)  # another\ne1\nw12(x).", "r₁(x) w₁₂(y) c₁ w₁₂(x)",
        "sl1(x) r1(x) xl12(y) w12(y) r12(y) a1 l12(x)"}) {
    EXPECT_EQ(read(text).setting, table) << text;
  }
  EXPECT_THAT(read("r1(x) a1").notes, ElementsAre(HasSubstr("rollback")));
}

TEST(ScheduleFile, ATableMayNameAProcessLikeAnOperation) {
  EXPECT_THAT(read("process,action,resource\nT1 (batch),lock,x\n").process_names, ElementsAre("T1 (batch)"));
}

TEST(ScheduleFile, SharedLocksUpgradesAndRepeatsGiveTheRightVictim) {
  for (const auto& [text, victim] :
       {std::pair("process,action,resource,mode\nann,lock,k,shared\nbob,lock,k,shared\nann,lock,k,exclusive\n"
                  "bob,lock,k,exclusive\n",
                  "bob"),
        {"r1(p); r2(q); w1(q); w2(p); c1; c2\n", "2"},
        {"process,action,resource\nann,lock,k\nann,lock,k\nbob,lock,m\nann,lock,m\nbob,lock,k\n", "bob"},
        {"r1(p) r2(q) r1(q) r2(p)", ""},
        {"r1(k) w2(k) w1(k)", ""},                  // the upgrade passes the writer that waits for it
        {"r1(k) w2(k) w3(m) r3(k) w1(m)", "3"}}) {  // the reader may not pass the writer
    const Result result = run(plan_for(read(text), 3), "edge-chasing");
    EXPECT_EQ(result.status, Status::ok) << text;
    EXPECT_EQ(result.victims(), victim) << text;
    EXPECT_EQ(result["deadlocks"], *victim == 0 ? 0 : 1) << text;
  }
}

TEST(ScheduleFile, OnlyAWaitForSeveralReadersNeedsTheAndModel) {
  EXPECT_TRUE(read("r1(k) r2(k) w1(k) w2(k)", WaitModel::any).single_waits);
  EXPECT_FALSE(read("r1(k) r2(k) w3(k)").single_waits);
  EXPECT_THROW(read("r1(k) r2(k) w3(k)", WaitModel::any), InputError);
}

TEST(ScheduleFile, AMistakeIsNamedWithItsLine) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"process,action\na,lock\n", "1: the column 'resource' is missing"},
           {"process,action,resource\n", "1: there are no rows"},
           {"process,action,resource\na,lock,x\na,grab,y\n", "3: action"},
           {"process,action,resource\na,lock,y\nb,lock,Y\n", "3: 'y' and 'Y'"},
           {"process,action,resource\na,lock,\n", "2: the resource is missing"},
           {"process,action,resource\na,lock,x\na,unlock,x\n", "3: a lock is held until"},
           {"process,action,resource,mode\na,lock,x,ROW EXCLUSIVE\n", "2: the mode 'ROW EXCLUSIVE' is neither"},
           {"process,action,resource,mode\na,write,x,S\n", "2: a write cannot be 'S'"},
           {"process,action,resource,kind\na,lock,x,S\n", "1: the column 'kind' may hold lock modes"},
           {"r1(x)\nq2(x)", "2: 'q2(x)' is not an operation"},
           {"Exercise 3\nr1(x)", "1: 'Exercise' is not an operation"},
           {"r1(x) w2 c1", "1: 'w2' is not an operation"},
           {"r1(x) w2(x c1", "1: 'w2(x' is not an operation"},
           {"r1(x) w2(x,y)", "1: 'w2(x,y)' may name several items"},
           {"l1(x) u1(x)", "1: 'u1(x)': a lock is held until"},
           {"r1(x)\n\nw2(X)", "3: 'x' and 'X'"},
           {"T1: r1(x) w1(y)\nT2: r2(y) w2(x)", "2: a label starts another schedule"}}) {
    EXPECT_THAT([&] { read(text); }, ::testing::ThrowsMessage<InputError>(HasSubstr("case.csv:" + message)));
  }
}

}  // namespace
}  // namespace dmebench::test
