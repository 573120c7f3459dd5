// Wait-for graphs as databases and their clients print them.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "families/deadlock/case_files.hpp"
#include "tests/support/paths.hpp"

namespace dmebench {
namespace {

using namespace deadlock;

using testing::HasSubstr;
using testing::ThrowsMessage;

Workload graph_in(const std::string& text, const std::optional<std::string>& columns = {}) {
  const test::Scratch scratch;
  return read_graph({scratch.write("waits", text), columns}, WaitModel::all);
}

std::string waits_in(const std::string& text, const std::optional<std::string>& columns = {}) {
  const Workload graph = graph_in(text, columns);
  std::vector<std::string> waits;
  waits.reserve(graph.edges.size());
  for (const auto& [from, to] : graph.edges) waits.push_back(graph.process_names[from] + '>' + graph.process_names[to]);
  return fmt::to_string(fmt::join(waits, " "));
}

TEST(DatabaseGraph, EachClientsOutputIsRead) {
  for (const char* text : {
           " waiter | holder \n--------+--------\n    701 |    702\n    702 |    701\n(2 rows)\n\n",
           "db=# SELECT a || b,\ndb-# \"c;\n q | waiter | holder\n---+--------+-------\n é+|    701 |    702\n"
           " b |        |\n ||| 702    | 701\n(2 rows)\nTime: 1 ms\n",
           " waiter │ holder \n────────┼────────\n    701 │    702\n    702 │    701\n",
           "pid|blocked_by\n701|{702}\n702|{701,701}\n(2 rows)\n",
           "-[ RECORD 1 ]--\nq      | a: b +\n       | c\nwaiter | 701\nholder | 702\n-[ RECORD 2 ]--\nq      |\n"
           "waiter | 702\nholder | 701\n\n",
           "+--------+--------+\n| waiter | holder |\n+--------+--------+\n|    701 |    702 |\n|    702 |    701 |\n"
           "+--------+--------+\n2 rows in set (0.00 sec)\n\n+---+---+\n| a | b |\n+---+---+\n| 1 | 2 |\n+---+---+\n",
           "+-----+--------+--------+\n| q   | waiter | holder |\n+-----+--------+--------+\n| a\n| |    701 |    702 "
           "|\n"
           "| b   |    702 |    701 |\n+-----+--------+--------+\n",
           "*** 1. row ***\nwaiter: 701\n     q: a\nb\nholder: 702\n*** 2. row ***\nwaiter: 702\n     q: NULL\n"
           "holder: 701\n2 rows in set (0.00 sec)\n",
           "waiter | holder\n--- | ---\n`701` | 702\n702 | 701\n",
           "ERROR:  deadlock detected\nDETAIL:  Process 701 waits for ShareLock on transaction 55; blocked by process "
           "702.\n\tProcess 702 waits for ShareLock on transaction 54; blocked by process 701.\n\tProcess 701: \"x\n",
       }) {
    EXPECT_EQ(waits_in(text), "701>702 702>701") << text;
  }
}

TEST(DatabaseGraph, EachViewsColumnsAreKnown) {
  for (const std::string header :
       {"blocked_pid,blocking_pid", "pid,pg_blocking_pids", "waiting_gpid,blocking_gpid", "waiting_pid,blocking_pid",
        "waiter_dxid,holder_dxid", "TRX_ID,CURRENT_HOLDING_TRX_ID", "TRY_LOCK_TRX_ID,TRX_HOLDING_LOCK"}) {
    EXPECT_EQ(waits_in("key," + header + "\nk,701,702\nk,702,701\nk,703,NULL\nk,704,\n"), "701>702 702>701") << header;
  }
  EXPECT_EQ(waits_in("a,b\n1,2\n", "waiter=b,holder=a"), "2>1");
  EXPECT_EQ(waits_in("pid,b\n1,2\n", "holder=b"), "1>2");
  EXPECT_EQ(waits_in("waiter,holder\n701,\"{702,703}\"\n702,[701]\n703,{}\n"), "701>702 701>703 702>701");
}

TEST(DatabaseGraph, NoRowsMeansThatNobodyIsBlocked) {
  for (const char* text :
       {"waiter,holder\n", " pid | blocked_by \n-----+------------\n(0 rows)\n", "(0 rows)\n\n",
        "pid|blocked_by\n(0 rows)\n", "mysql> SELECT 1;\nEmpty set (0.00 sec)\n",
        "--------------\nSELECT * FROM sys.innodb_lock_waits\n--------------\n\nEmpty set\n\nBye\n"}) {
    EXPECT_THAT(graph_in(text).diagnosis, HasSubstr("nobody is blocked")) << text;
  }
}

TEST(DatabaseGraph, EachDeadlockOfALogIsItsOwnGroup) {
  const auto message = [](int one, int other) {
    return fmt::format(
        "Process {0} waits for L; blocked by process {1}.\nProcess {1} waits for L; blocked by process {0}.\n", one,
        other);
  };
  EXPECT_EQ(waits_in(message(1, 2) + message(3, 1)), "1>2 2>1 3>1/2 1/2>3");
}

TEST(DatabaseGraph, AgeComesFromAColumn) {
  for (const auto& [heading, younger, older] :
       std::vector<std::array<std::string, 3>>{{"xact_start", "2026-05-04 10:00:01.5+00", "2026-05-04 10:00:01.25+00"},
                                               {"xact_start", "2026-05-04T09:00:00-01:30", "2026-05-04 11:00:00+02"},
                                               {"running", "9:00:00", "10:00:00"},
                                               {"running", "23:00:00", "1 day 00:00:01"},
                                               {"age", "9", "10"},
                                               {"start_ts", "426831965449355273", "426831965449355272"},
                                               {"age", "1", "NULL"}}) {
    const std::string text = fmt::format("waiter,holder,{}\na,b,{}\nb,a,{}\n", heading, younger, older);
    EXPECT_THAT(graph_in(text, "age=" + heading).process_names, testing::ElementsAre("b", "a")) << text;
    EXPECT_EQ(waits_in(text, "age=" + heading), "a>b b>a");
  }
}

TEST(DatabaseGraph, WhatCouldHideADeadlockIsRefused) {
  for (const auto& [text, columns, message] : std::vector<std::array<std::string, 3>>{
           {"", "", "no rows"},
           {" waiter | holder\n--------+-------\n 1 | 2\n(2 rows)\n", "", "waits:4: the footer counts 2 rows"},
           {"+---+---+\n| a | b |\n+---+---+\n| 1 | 2\n", "", "waits:4: the row stops"},
           {"\nProcess 1 waits for L; blocked by process 2.\n", "", "waits:2: the deadlock message is cut short"},
           {"pid,blocked_by,q\n1,{2,3}\n", "", "'{2' may be one name"},
           {"waiter,holder\n701,702\n702,701.0\n", "", "waits:3: '701.0' may be an id"},
           {"waiter,holder\n4.26E+17,a\n", "", "'4.26E+17' may be an id"},
           {"waiter,holder\na 1,b\nb,a\u00a01\n", "", "waits:3: 'a 1' and"},
           {"waiter,holder\nZo\u00eb,b\nb,Zoe\u0308\n", "", "one name or two"},
           {"pid,blocked_by\nn/a,702\n", "", "'n/a' may be an id"},
           {"a,b\n1,2\n", "", "--columns"},
           {"a,b\n1,2\n(0 rows)\n", "", "--columns"},
           {"a,b\n1,2\n", "waiter=a,holder=c", "the column 'c' is missing"},
           {"a,b\n1,2\n", "waiter=a,holder=b,age=c", "no column 'c'"},
           {"a,b\n1,2\n", "waiter", "PART=HEADING"},
           {"a,b,c\n1,2,3\n", "waiter=a,holder=b,age=c", "could be older"},
           {"waiter,holder,age\n1,2,05/04/2026\n", "", "is not a time"},
           {"waiter,holder,age\n1,2,5\n2,1,0:05\n", "", "cannot be compared"}}) {
    const auto named = columns.empty() ? std::nullopt : std::optional(columns);
    const auto read = [&, file = text] { graph_in(file, named); };
    EXPECT_THAT(read, ThrowsMessage<InputError>(HasSubstr(message))) << text;
  }
}

}  // namespace
}  // namespace dmebench
