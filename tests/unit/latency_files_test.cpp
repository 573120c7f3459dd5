// Tables of latencies in each layout that is published.
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "experiment/rtt_table.hpp"

namespace dmebench {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

RttTable read(std::string_view text, Trip trip = Trip::round) { return RttTable(input::Table("file", text), trip); }

/// Milliseconds from the first place to the second and back.
double round_trip(const RttTable& table) {
  Network network;
  table.place_sites(2, network);
  const auto& delays = network.one_way_between_places;
  return std::chrono::duration<double, std::milli>(delays[0][1] + delays[1][0]).count();
}

TEST(LatencyFile, EachLayoutGivesTheRightRoundTrip) {
  struct Case {
    const char* text;
    double milliseconds;
    std::vector<std::string> places;
  };
  for (const auto& [text, milliseconds, places] : std::vector<Case>{
           {"0,200,30,44\n200,0,12,56\n30,12,0,18\n44,56,18,0\n", 200, {"0", "1", "2", "3"}},
           {"1,200,30,44\n201,2,12,56\n31,13,3,18\n45,57,19,4\n", 200.5, {"0", "1", "2", "3"}},
           {"0,20,20\n20,0,35\n20,35,0\n", 20, {"0", "1", "2"}},
           {"Ping times, 2026\n0 200 30\n200 0 12\n30 12 0\n", 200, {"0", "1", "2"}},
           {"0\n200,0\n30,12,0\n", 200, {"0", "1", "2"}},
           {",200,30\n202,,12\n31,13,\n", 201, {"0", "1", "2"}},
           {",0,1,2\n0,,200,30\n1,200,,12\n2,30,12,\n", 200, {"0", "1", "2"}},
           {",10,20\n10,0,200\n20,200,0\n", 200, {"10", "20"}},
           {"a,b,c\n0,200,30\n200,0,12\n30,12,0\n", 200, {"a", "b", "c"}},
           {"a,0,200,30\nb,200,0,12\nc,30,12,0\n", 200, {"a", "b", "c"}},
           {"  b a\na 200 0\nb 0 200\n", 200, {"b", "a"}},
           {"place,a,b,c\n**a**,1,200,30\n**b**,200,2,12\n**c**,30,12,3\n", 200, {"a", "b", "c"}},
           {"# Us\n\n| RTT (ms) | a | b |\n| --- | :-: | :-: |\n| **a** |  | 200 |\n| [b](x) | 200 |  |\nIn 2026\n",
            200,
            {"a", "b"}},
           {"from,to,ms\n0,1,240.5\n0,2,130.5\n1,2,90.5\n", 240.5, {"0", "1", "2"}},
           {"from,to,ms\n2,1,90.5\n0,1,240.5\n", 240.5, {"0", "1", "2"}},
           {"from,to,ms\na,b,240.5\nb,c,90.5\na,c,130.5\n", 240.5, {"a", "b", "c"}},
           {"a,b,240.5\nb,c,90.5\na,c,130.5\n", 240.5, {"a", "b", "c"}},
           {"one,other,time\na,b,240.5\nb,c,90.5\n", 240.5, {"a", "b", "c"}},
           {"one,other,min,avg\na,b,1,240.5\nb,c,1,90.5\n", 240.5, {"a", "b", "c"}},
           {"continent,place,a,b\nasia,a,0,200\neurope,b,200,0\n", 200, {"a", "b"}},
           {"0,1,2\n1,0,1\n2,1,0\n", 1, {"0", "1", "2"}},
           {"0 1 240.5\n1 2 90.5\n", 240.5, {"0", "1", "2"}},
           {"dst,src,min,avg,max\nb,a,1,10,99\nb,a,1,30,99\na,b,1,40,99\n", 30, {"a", "b"}},
           {"source,target,b\nsource,1,2\ntarget,0,200\nb,200,0\n", 200, {"target", "b", "source"}}}) {
    SCOPED_TRACE(text);
    EXPECT_EQ(round_trip(read(text)), milliseconds);
    EXPECT_EQ(read(text).places(), places);
  }
}

TEST(LatencyFile, WhatHasTwoReadingsIsRefusedWithBoth) {
  for (const auto& [text, one, other] : std::vector<std::array<std::string, 3>>{
           {"0,1,240\n0,2,130\n1,2,90\n", "a matrix", "a list of pairs"},
           {"10,20,240\n10,30,130\n20,30,90\n", "a matrix", "a list of pairs"},
           {"0,1,2,3\n1,0,200,30\n2,200,0,12\n3,30,12,0\n", "name 3 places", "the first of 4"},
           {"r a b c\na 0 200 30\nb 0 12\nc 0\n", "the first column", "its own"},
           {",200,30\n200,,12\n30,12,\n", "name 2 places", "the first of 3"},
           {"r,a,S\u00e3o Paulo\na,0,204\nSao Paulo,204,0\n", "'S\u00e3o Paulo'", "'Sao Paulo'"},
           {"r,a,us-east\na,0,204\nus_east,204,0\n", "'us-east'", "'us_east'"},
           {"from,to,monday,tuesday\na,b,1,2\n", "'monday'", "'tuesday'"}}) {
    EXPECT_THAT([file = text] { read(file); }, ThrowsMessage<InputError>(AllOf(HasSubstr(one), HasSubstr(other))));
  }
}

TEST(LatencyFile, FiguresThatFitNoLayoutAreRefused) {
  for (const char* text : {"0,200,30,44\n200,0,12,56\n30,12,0,18\n", "0 200 30\n0 12\n0\n", "200\n30,12\n44,56,18\n",
                           "w,x,y,z\n0,200,30\n200,0,12\n30,12,0\n", "0,200,30\n200,0,oops\n30,12,0\n",
                           "from,to,rtt_us\na,b,900\n", "|r|a|\n|-|-|\n|a|1|\n\n|r|b|\n|-|-|\n|b|1|\n"}) {
    EXPECT_THROW(read(text), InputError) << text;
  }
}

TEST(LatencyFile, NamesInOtherScriptsStayApart) {
  EXPECT_THAT(read("r,東京,大阪\n東京,0,9\n大阪,9,0\n").places(), ElementsAre("東京", "大阪"));
}

TEST(LatencyFile, AColumnOfZerosWithNoRowWasNotMeasured) {
  RttTable table = read("place,ash,birch,cedar\nash,,80,0\nbirch,82,,0\n");
  EXPECT_EQ(round_trip(table), 81);
  table.choose({"ash", "cedar"});
  EXPECT_THAT([&] { round_trip(table); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("'cedar'"), HasSubstr("not measured"))));
}

TEST(LatencyFile, NotesSayWhatWasUnderstood) {
  EXPECT_THAT(read("r,a,b,c\na,1,0,30\nb,200,1,12\n").notes(),
              ElementsAre(HasSubstr("3 places, with round trips of 0 to 200 ms"), HasSubstr("the 0 from 'a' to 'b'")));
}

TEST(LatencyFile, OneWayTimesAreNotHalved) {
  for (const char* text : {"One-way latency (ms)\nfrom/to,a,b\na,0,40\nb,40,0\n", "# one way\n0,40\n40,0\n",
                           "from,to,one_way_ms\na,b,40\n"}) {
    EXPECT_THAT([&] { read(text); }, ThrowsMessage<InputError>(HasSubstr("--one-way")));
    EXPECT_EQ(round_trip(read(text, Trip::one_way)), 80);
  }
}

}  // namespace
}  // namespace dmebench
