// --graph and --schedule files, as people save them.
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "families/deadlock/case_files.hpp"
#include "families/deadlock/plan.hpp"
#include "tests/support/file_forms.hpp"
#include "tests/support/paths.hpp"

namespace dmebench {
namespace {

using namespace deadlock;

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using Refusals = std::vector<std::pair<std::string, std::string>>;

constexpr auto kReadGraph = [](input::Table table, WaitModel model) { return read_graph(std::move(table), model); };

Workload read(auto reader, const std::string& text) {
  const test::Scratch scratch;
  return reader(input::Table(scratch.write("case.csv", text)), WaitModel::all);
}

TEST(GraphFile, EveryFormGivesTheSameGraph) {
  const auto forms = test::file_forms({{"waiter", "holder", "waiter_site"}, {"Zoë", "b c", "2"}, {"b c", "d", ""}});
  for (const auto& [form, text] : forms) {
    SCOPED_TRACE(form);
    const Workload graph = read(kReadGraph, text);
    EXPECT_THAT(graph.process_names, ElementsAre("Zoë", "b c", "d"));
    EXPECT_THAT(graph.edges, ElementsAre(Pair(0, 1), Pair(1, 2)));
    EXPECT_THAT(graph.placed, ElementsAre(Pair(0, 2)));
    EXPECT_EQ(graph.setting, read(kReadGraph, forms.at("clean")).setting);
  }
}

TEST(GraphFile, NamesThatOnlyLookOddAreRead) {
  const Workload graph = read(kReadGraph, "waiter,holder\n#1st try, May\n\"#1\",job 1\n1,#1\nbackup,nightly backup\n");
  EXPECT_THAT(graph.process_names, ElementsAre("#1", "job 1", "1", "backup", "nightly backup"));
}

TEST(GraphFile, ASiteMayHaveADecimalPoint) {
  EXPECT_THAT(read(kReadGraph, "waiter,holder,holder_site\na,b,2.0\nb,c,\n").placed, ElementsAre(Pair(1, 2)));
}

void expect_refusals(auto reader, const Refusals& cases) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT([&] { Deployment(std::make_shared<Workload>(read(reader, text)), 2); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("case.csv:" + message)));
  }
}

TEST(GraphFile, AMistakeIsNamedWithItsLine) {
  expect_refusals(kReadGraph, {{"waiter,owner\na,b\n", "1: the column 'holder' is missing"},
                               {"waiter,holder\na,b\nc,c\n", "3: 'c' waits for itself"},
                               {"waiter,holder\na,b\nc,\n", "3: the holder is missing"},
                               {"waiter,holder\na,b,c\n", "2: 'c' is in no column"},
                               {"waiter,holder\na,\"b, c\"\nb,a\n", "2: 'b, c' may be one name, or a list"},
                               {"waiter,holder\nb,a\na,c b\n", "3: 'c b' may be one name, or a list"},
                               {"waiter,holder\n#1,#2\n#2,#1\n", "2: '#1' may be a name or start a comment"},
                               {"waiter,holder,Holder 2\na,b,c\n", "1: there is a second holder"},
                               {"waiter,holder\nT1,T2\nt2,T1\n", "3: 'T2' and 't2' may be one name or two"},
                               {"waiter,holder,holder_site\na,b,east\n", "2: holder_site"},
                               {"waiter,holder,holder_site\na,b,0\nc,b,1\n", "3: 'b' is at site 1 here"},
                               {"waiter,holder,holder_site\na,b,0\nb,c,2\n", "3: site 2 needs -n 3"}});
}

}  // namespace
}  // namespace dmebench
