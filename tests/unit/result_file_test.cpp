#include "results/result_file.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "base/error.hpp"
#include "tests/support/made_up_results.hpp"
#include "tests/support/paths.hpp"

namespace dmebench::test {
namespace {

using testing::HasSubstr;

auto refuses(const std::string& words) { return testing::ThrowsMessage<InputError>(HasSubstr(words)); }

class ResultFile : public testing::Test {
 protected:
  void write(IfExists if_exists, const std::string& algorithm, const std::string& host = "a") const {
    ResultSet results = empty_results();
    results.provenance.hosts = {host};
    ResultWriter writer(path, if_exists, results);
    writer.append({mutex_point(algorithm)});
  }

  Scratch scratch;
  std::string path = scratch.path("results.json");
  ResultSet planned = empty_results();
};

TEST_F(ResultFile, IsWholeAfterEveryRecordAndKeepsEveryField) {
  ResultWriter writer(path, IfExists::refuse, planned);
  const Measurement measured{Status::stalled, "site \"1\"\nwaits", 7, 0.1, {{"fairness", 1.0 / 3}}, {{"victims", "é"}}};
  for (int repetition = 0; repetition < 5; ++repetition) {
    EXPECT_EQ(read_result_file(path).records.size(), repetition);
    writer.append({mutex_point("raymond"), repetition, measured});
    writer.flush();
  }
  const ResultSet read = read_result_file(path);
  EXPECT_EQ(read.provenance, planned.provenance);
  EXPECT_EQ(read.settings, planned.settings);
  EXPECT_EQ(read.records.back().point, mutex_point("raymond"));
  const auto fields = [](const Measurement& of) {
    return std::tie(of.status, of.detail, of.iterations, of.seconds, of.figures, of.texts);
  };
  EXPECT_EQ(fields(read.records.back().measurement), fields(measured));
}

TEST_F(ResultFile, WritesEachRecordTwiceAndNoMore) {
  const auto bytes_written = [] {
    std::ifstream counters("/proc/self/io");
    std::string name;
    std::uintmax_t bytes = 0;
    while (counters >> name >> bytes && name != "wchar:") {
    }
    return bytes;
  };
  const std::uintmax_t before = bytes_written();
  ResultWriter writer(path, IfExists::refuse, planned);
  for (int repetition = 0; repetition < 100; ++repetition) writer.append({mutex_point("raymond"), repetition});
  EXPECT_LT(bytes_written() - before, 3 * std::filesystem::file_size(path));
}

TEST_F(ResultFile, KeepsEachLaunchsProvenanceThroughResumes) {
  for (const std::string host : {"first", "second", "third"}) write(IfExists::resume, host, host);
  const std::vector<ResultSet> launches = read_launches(path);
  ASSERT_EQ(launches.size(), 3);
  for (const ResultSet& launch : launches) {
    ASSERT_EQ(launch.records.size(), 1);
    EXPECT_EQ(launch.records[0].point.algorithm, launch.provenance.hosts[0]);
  }
}

TEST_F(ResultFile, IsOnlyReplacedOnRequest) {
  write(IfExists::refuse, "old");
  EXPECT_THAT([&] { write(IfExists::refuse, "new"); }, refuses("--overwrite"));
  planned.settings["hold"] = "20us";
  EXPECT_THAT([&] { check_result_path(path, IfExists::resume, planned); }, refuses("--hold 10us against 20us"));
  EXPECT_EQ(read_result_file(path).records.at(0).point.algorithm, "old");
  write(IfExists::overwrite, "new");
  EXPECT_EQ(read_result_file(path).records.at(0).point.algorithm, "new");
}

TEST_F(ResultFile, HasOneWriterAtATime) {
  const ResultWriter writer(path, IfExists::refuse, planned);
  EXPECT_THAT([&] { write(IfExists::overwrite, "second"); }, refuses("another run"));
  EXPECT_THAT([&] { check_result_path(path, IfExists::resume, planned); }, refuses("another run"));
}

TEST_F(ResultFile, RefusesAPathThatCannotBeWritten) {
  EXPECT_THAT([&] { check_result_path(scratch.path("no/such.json"), IfExists::refuse, planned); }, refuses("No such"));
  EXPECT_THAT([&] { check_result_path(scratch.path(""), IfExists::overwrite, planned); }, refuses("directory"));
}

TEST_F(ResultFile, ThatIsCutOffForeignNewerOrDamagedGetsItsOwnMessage) {
  write(IfExists::refuse, "raymond");
  const std::string whole = scratch.read("results.json");
  const auto reading = [&](const std::string& text) {
    return [&, text] { read_launches(scratch.write("bad", text)); };
  };
  const auto with = [&](const std::string& old, const std::string& replacement) {
    return std::string(whole).replace(whole.find(old), old.size(), replacement);
  };
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    EXPECT_THAT(reading(whole.substr(0, size)), refuses("cut off")) << size;
  }
  EXPECT_THAT(reading("engine,algorithm\n"), refuses("not JSON"));
  for (const char* foreign : {"[1]", "3", R"({"context": 1})", R"({"context": {}, "benchmarks": [{"name": "BM"}]})"}) {
    EXPECT_THAT(reading(foreign), refuses("not a result file of dmebench"));
  }
  EXPECT_THAT(reading(with("\"format_version\": 1", "\"format_version\": 2")), refuses("newer release"));
  EXPECT_THAT(reading(with("\"sites\":4", "\"sites\":-4")), refuses("damaged: entry 1: 'sites'"));
  EXPECT_THAT(reading(with("\"launch\":0", "\"launch\":1")), refuses("no launch 1"));
  EXPECT_THAT(reading(with("\"benchmarks\": [", "\"benchmarks\": [1,[],")), refuses("not a list of entries"));
}

/// Such as a Perfetto trace. Quadratic time would outlast the test's time limit.
TEST_F(ResultFile, ThatIsALongForeignListIsRefused) {
  std::string list = "[{}";
  for (int event = 0; event < 1'000'000; ++event) list += ",{}";
  for (const std::string& text : {list + "]", "{\"traceEvents\": " + list + "]}"}) {
    EXPECT_THAT([&] { read_launches(scratch.write("bad", text)); }, refuses("not a result file of dmebench"));
  }
}

}  // namespace
}  // namespace dmebench::test
