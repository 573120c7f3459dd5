#include <gmock/gmock.h>

#include "tests/support/in_folder.hpp"

namespace dmebench::test {
namespace {

using testing::ContainsRegex;
using SweepFile = InFolder;

TEST_F(SweepFile, GivesWhatTheCommandLineWouldAndYieldsToIt) {
  std::filesystem::create_directory(scratch.path("sweeps"));
  scratch.write("sweeps/rtt.csv", "place,a,b\na,0,2\nb,2,0\n");
  scratch.write(
      "sweeps/s.toml",
      "\ufeffEngine = 'sim'\r\nhold = '1us'\r\nformat = 'csv'\r\nin_message_times = true\r\n[mutex]\r\nhold = '20 "
      "µs'\r\n"
      "algorithms = ['raymond', 'lamport']\r\nsites = [2, 4]\r\ntree = 'star'\r\nrtt = 'rtt.csv'\r\nseed = 5\r\n");
  const Finished from_file = run("mutex --config sweeps/s.toml --seed 7");
  EXPECT_EQ(from_file.rows().size(), 8) << from_file.err;
  EXPECT_EQ(from_file.out,
            run("mutex --engine sim --hold 20us --format csv --in-message-times -a raymond,lamport -n 2,4 "
                "--tree star --rtt sweeps/rtt.csv --seed 7")
                .out);
}

TEST_F(SweepFile, EveryFormGivesTheSameSweep) {
  scratch.write("São Paulo.csv", "place,a,b\na,0,2\nb,2,0\n");
  const std::string sweep = "mutex --engine sim -n 2 --format csv ";
  const Finished expected = run(sweep + "-a raymond,lamport --hold 1.5ms --rtt 'São Paulo.csv'");
  ASSERT_EQ(expected.rows().size(), 4) << expected.err;
  for (const char* text : {
           "algorithms = ['raymond', 'lamport']\nhold = '1.5ms'\nrtt = 'São Paulo.csv'",
           "algorithms = ['raymond', 'lamport']\r\nhold = '1.5ms'\r\nrtt = 'São Paulo.csv'\r\n",
           "algorithms = ['raymond', 'lamport']\rhold = '1.5ms'\rrtt = 'São Paulo.csv'\r",
           "\ufeffalgorithms = 'raymond, lamport'\nhold = '1.5ms'\nrtt = 'São Paulo.csv'\n",
           "algorithms\t=\t['raymond',\t'lamport',]\n\thold='1.5ms'\t\nrtt\t= 'São Paulo.csv'\n",
           "\"algorithms\" = [\"raymond\", \"lamport\"]\n'hold' = \"1.5ms\"\nrtt = \"São Paulo.csv\"\n",
           "  algorithms = [ ' raymond', 'lamport ' ]  \nhold = ' 1.5 ms '\nrtt = ' São Paulo.csv '\n",
           "[MUTEX]\nAlgorithms = ['Raymond', 'LAMPORT']\nHOLD = '1.5ms'\nRTT = 'São Paulo.csv'\n",
           "# Our sweep\n\nalgorithms = ['raymond', 'lamport'] # both\n \n\nhold = '1.5ms'\nrtt = 'São Paulo.csv'\n\n",
       }) {
    scratch.write("s.toml", text);
    const Finished from_file = run(sweep + "--config s.toml");
    EXPECT_EQ(from_file.out, expected.out) << text << from_file.err;
  }
}

TEST_F(SweepFile, NamesTheLineOfAMistake) {
  for (const auto& [text, message] : {std::pair{"\nlatancy = '1ms'", "s.toml:2: .*did you mean 'latency'"},
                                      {"[mutx]\nhold = '1us'", "s.toml:1: .*did you mean 'mutex'"},
                                      {"\n\nhold = 20us", "s.toml:3: .*in quotes"},
                                      {"resume = 'yes'", "s.toml:1: --resume takes true or false"},
                                      {"seed = 1\nSeed = 2", "set twice"},
                                      {"", "is empty"},
                                      {"[#mutex]", "s.toml:1: .*# before a title"},
                                      {"durée = 1", "s.toml:1: .*write lines such as"},
                                      {"skew = 1", "under its name"},
                                      {"Our sweep, 2026\nseed = 1", "s.toml:1: .*# before a title"},
                                      {"seed = 1\nhold = '1,5ms'", "s.toml:2: --hold: '1,5ms' is not a duration"},
                                      {"seed = 1\nhold = 1,5", "s.toml:2: "},
                                      {"hold;'1ms'", "s.toml:1: .*write lines such as"},
                                      {"\nalgorithms = ['lamprot']", "s.toml:2: .*did you mean 'lamport'"},
                                      {"sites = [[2]]", "s.toml:1: .*takes text"}}) {
    scratch.write("s.toml", text);
    const Finished refused = run("mutex --engine sim --config s.toml");
    EXPECT_EQ(refused.status, 2) << text;
    EXPECT_THAT(refused.err, ContainsRegex(message));
  }
}

TEST_F(SweepFile, EveryShippedOneRuns) {
  for (const auto& file : std::filesystem::directory_iterator(source_path("jobs/sweeps"))) {
    if (file.path().extension() != ".toml") continue;
    const Finished sweep = run("mutex --engine sim -a raymond -n 4 --repetitions 1 --config " + quoted(file.path()));
    EXPECT_EQ(sweep.status, 0) << file.path() << sweep.err;
  }
}

}  // namespace
}  // namespace dmebench::test
