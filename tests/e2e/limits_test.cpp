// Files past a stated limit are refused at once, and not after they have filled the memory.
#include <gmock/gmock.h>

#include "tests/support/in_folder.hpp"

namespace dmebench::test {
namespace {

using Limits = InFolder;

TEST_F(Limits, AFilePastOneIsRefusedUnderACapOnMemoryAndTime) {
  struct Case {
    const char* make_file;
    const char* command;
    const char* message;
  };
  for (const Case& each : {
           Case{"truncate -s 300M file", "mutex --rtt", "limit of 256 MiB"},
           Case{"yes a,b | head -n 21000000 >file", "deadlock --graph", "limit of 20000000"},
           Case{"yes 1,0 | head -n 21000000 >file", "mutex --tree", "limit of 2000000"},
           Case{"head -c 80M /dev/zero | tr '\\0' , >file", "mutex --quorums", "file:1: the row has more cells"},
           Case{"{ printf ,; seq -s, 3000; seq -f %g,1 3000; } >file", "mutex --rtt", "limit is 2000 places"},
           Case{"{ echo sites 2; yes 0 requests | head -n 300000; } >file", "trace -a lamport --out a.svg --scenario",
                "at most 200000 steps"},
       }) {
    const Finished refused =
        run(fmt::format("{} file", each.command), fmt::format("{}; ulimit -v 1000000 -t 20;", each.make_file));
    EXPECT_EQ(refused.status, 2) << each.command;
    EXPECT_THAT(refused.err, testing::HasSubstr(each.message));
  }
}

TEST_F(Limits, ALoneHolderThatTakesNoTimeEndsAsSkipped) {
  for (const char* options :
       {"-a singhal --fault lose-token --requesters 1", "-a raymond --fault crash-idle --requesters 0",
        "-a suzuki-kasami-ft --fault crash-holder --requesters 1,2"}) {
    const Finished finished = run(fmt::format("mutex --engine sim -n 4 --hold 0us --format csv {}", options));
    ASSERT_EQ(finished.status, 0) << options;
    EXPECT_EQ(finished.rows().at(0).at("status"), "skipped");
    EXPECT_THAT(finished.rows().at(0).at("detail"), testing::HasSubstr("--hold or --think"));
  }
}

TEST_F(Limits, QuorumsThatWouldFillMemoryAreRefused) {
  const Finished finished = run("mutex --engine sim -a maekawa -n 1048576");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, testing::HasSubstr("the limit for maekawa"));
}

}  // namespace
}  // namespace dmebench::test
