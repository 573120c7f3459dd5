// Files as people really save them must give the result of the clean file, or an error that names the cause.
#include "tests/support/file_forms.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "dmebench/describe.hpp"
#include "experiment/rtt_table.hpp"
#include "families/mutex/layout_files.hpp"
#include "tests/support/paths.hpp"

namespace dmebench::test {
namespace {

using namespace mutex;

using testing::HasSubstr;
using testing::ThrowsMessage;

input::Table table_of(std::string_view text) {
  const Scratch scratch;
  return {"file", input::read_text_file(scratch.write("file", text))};
}

Quorums quorums_in(std::string_view text) {
  std::vector<std::string> notes;
  return read_quorums(table_of(text), notes);
}
Tree tree_in(std::string_view text) {
  std::vector<std::string> notes;
  return read_tree(table_of(text), notes);
}

std::string delays_in(std::string_view text, SiteId sites = 3) {
  Network network;
  RttTable(table_of(text)).place_sites(sites, network);
  return describe(network.place_of_site) + describe(network.one_way_between_places);
}

TEST(FileForms, RoundTripTables) {
  const Cells clean{{"region", "S\u00e3o Paulo", "East US", "Z\u00fcrich"},
                    {"S\u00e3o Paulo", "0.5", "120.25", "200"},
                    {"East US", "118", "", "90.5"},
                    {"Z\u00fcrich", "201", "91", "0.25"}};
  for (const auto& [form, text] : file_forms(clean)) {
    EXPECT_EQ(
        delays_in(text),
        "[0,1,2][[250000ns,60125000ns,100000000ns],[59000000ns,0ns,45250000ns],[100500000ns,45500000ns,125000ns]]")
        << form;
  }
}

TEST(FileForms, Quorums) {
  const Quorums expected{{0, 1}, {1, 2}, {2, 0}};
  for (const auto& [form, text] : file_forms({{"site", "quorum"}, {"0", "0 1"}, {"2", "2 0"}, {"1", "1 2"}})) {
    EXPECT_EQ(quorums_in(text), expected) << form;
  }
  for (const char* typed : {"0 1\n1 2\n2 0", "My quorums\n{0,1}\n{1,2}\n{2,0}\n",
                            "# by site\n1: 1, 2\n0: 0, 1\n2: 2, 0\n", "site,quorum\n0,0,1\n1,\"1,2\"\n2,2\n2,0\n"}) {
    EXPECT_EQ(quorums_in(typed), expected) << typed;
  }
}

TEST(FileForms, Trees) {
  const Tree expected{0, 2, 0, 2};
  for (const auto& [form, text] : file_forms({{"site", "parent"}, {"0", ""}, {"1", "2"}, {"2", "0"}, {"3", "2"}})) {
    EXPECT_EQ(tree_in(text), expected) << form;
  }
  for (const char* typed : {"0 2\n2 1\n3 2\n", "parent,child\n2,0\n2,1\n2,3\n-1,2\n"}) {
    EXPECT_EQ(tree_in(typed), expected) << typed;
  }
}

TEST(FileForms, QuorumsAsCoursesGiveThem) {
  for (const char* typed : {"1: 1 2\n2: 2 3\n3: 3 1\n", "1 2\n2 3\n3 1\n",
                            "Table 1: N = 3\nR1 = {S1, S2}\nR2 = {S2, S3}\nR3 = {S3, S1}\n"}) {
    EXPECT_EQ(quorums_in(typed), (Quorums{{0, 1}, {1, 2}, {2, 0}})) << typed;
  }
  EXPECT_THAT([] { quorums_in("1\n2\n0\n"); }, ThrowsMessage<InputError>(HasSubstr("if each site were in its own")));
  EXPECT_THAT([] { quorums_in("1: 1\n2: 2\n"); },
              ThrowsMessage<InputError>(testing::EndsWith("sites 1 and 2 do not intersect")));
}

TEST(FileForms, TreesAsCoursesGiveThem) {
  for (const char* typed :
       {"1 2\n1 3\n1 4\n4 5\n", "1 2 3\n0\n0\n0 4\n3\n", "2 3 4\n1\n1\n1 5\n4\n", "0: 1 2 3\n3: 4\n",
        "0 1 2 3\n1 0\n2 0\n3 0 4\n4 3\n", "0 1\n1 0\n0 2\n2 0\n0 3\n3 0\n3 4\n4 3\n",
        "0 1 1 1 0\n1 0 0 0 0\n1 0 0 0 0\n1 0 0 0 1\n0 0 0 1 0\n"}) {
    EXPECT_EQ(tree_in(typed), (Tree{0, 0, 0, 0, 3})) << typed;
  }
  for (const char* typed : {"0 1 3\n1 2 4\n", "0 1\n1 2\n2 0\n", "1 2\n0 2\n0 1\n", "site,parent\n0,1\n1,0\n"}) {
    EXPECT_THROW(tree_in(typed), InputError) << typed;
  }
}

TEST(FileForms, VendorsTablesHaveGapsAndAnyOrderOfRows) {
  const std::string clean = delays_in("from,a,b,c\na,,2,4\nb,2,,6\nc,4,6,\n");
  EXPECT_EQ(delays_in("Latency, in ms\nSource,a,b,c\nb,2 ms,-,6 ms\na,N/A,,4 ms\nMeasured in May\n"), clean);
  EXPECT_EQ(delays_in("from,a,b\na,,2\nc,4,6\n"), clean);
  EXPECT_EQ(delays_in("From Halifax NS (US) over 60 seconds\nRegion(s),a,b\na,,2\nc,4,6\n"), clean);
  EXPECT_THAT(delays_in("from,a,b\na,1,2\n", 4), testing::StartsWith("[0,0,1,1]"));
}

TEST(FileForms, AccentedLettersHaveACaseToo) {
  EXPECT_EQ(RttTable(table_of("from,a,Z\u00dcRICH\na,0,2\nZ\u00fcrich,4,0\n")).places().size(), 2);
}

TEST(FileForms, ASummaryRowOrColumnIsNoPlace) {
  EXPECT_THAT(RttTable(table_of("from,a,b,Average\na,0,2,1\nb,4,0,2\nTOTAL,4,2,3\n")).places(),
              testing::ElementsAre("a", "b"));
}

TEST(FileForms, ASpreadsheetErrorIsNoComment) {
  EXPECT_THAT([] { tree_in("site,parent\n1,0\n#REF!,1\n"); },
              ThrowsMessage<InputError>(HasSubstr("file:3: the row starts with the spreadsheet error #REF!")));
}

/// Searching the header for each row would outlast the test's time limit.
TEST(FileForms, AWideHeaderIsSearchedOnce) {
  constexpr int kSize = 50'000;
  std::string text = "site,parent";
  for (int column = 0; column < kSize; ++column) text += ",note";
  for (int site = 0; site < kSize; ++site) text += '\n' + std::to_string(site) + ",0";
  EXPECT_EQ(tree_in(text), Tree(kSize, 0));
}

TEST(FileForms, WhatIsAmbiguousOrWrongNamesItsLine) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"from,a,b\na,0,\"1,234\"\nb,5,0\n", "file:2: the comma in '1,234'"},
           {"from;a;b\na;0;1,5\nb;1.234;0\n", "beside '1.234'"},
           {"from,a,b\na,0,1,5\nb,1,0\n", "file:2: the row has 4 cells"},
           {"from,a,b\na,0,fast\nb,1,0\n", "file:2: 'fast', from a to b"},
           {"from,a,b\na,0,-3\nb,1,0\n", "file:2: '-3'"},
           {"from,a,b\na,0,1\nb,1,0\nA,0,2\n", "file:4: there are two rows"},
           {"from,a,b\na,0,\"1\nb,1,0\n", "file:2: a quote is opened"},
           {"region (\u00b5s),a,b\na,0,900\nb,900,0\n", "file:1: this names another unit"},
           {"rtt_us,a,b\na,0,900\nb,900,0\n", "file:1: this names another unit"},
           {"RTT in seconds\nfrom,a,b\na,0,0.1\nb,0.1,0\n", "file:1: this names another unit"},
           {"from,a,b\nc,1,2\nd,3,4\n", "must be a matrix"},
           {"from,a,Z\xfcrich\n", "not UTF-8"},
           {"\n\n", "no rows"}}) {
    EXPECT_THAT([file = text] { delays_in(file); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
  EXPECT_THAT([] { tree_in("0 1\n2 3\n"); }, ThrowsMessage<InputError>(HasSubstr("site 2 is not connected")));
  EXPECT_THAT([] { quorums_in("0 1\n1 x\n"); }, ThrowsMessage<InputError>(HasSubstr("file:2: 'x'")));
}

}  // namespace
}  // namespace dmebench::test
