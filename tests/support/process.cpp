#include "tests/support/process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <boost/tokenizer.hpp>
#include <cstdlib>

#include "base/text.hpp"
#include "tests/support/paths.hpp"

namespace dmebench::test {

std::vector<CsvRow> Finished::rows() const {
  std::vector<std::string> header;
  std::vector<CsvRow> all;
  for (const std::string& line : split(out, "\n")) {
    const boost::tokenizer<boost::escaped_list_separator<char>> cells(line, {"", ",", "\""});
    if (header.empty()) {
      header.assign(cells.begin(), cells.end());
      continue;
    }
    CsvRow& row = all.emplace_back();
    for (const std::string& cell : cells) row.emplace(header.at(row.size()), cell);
  }
  return all;
}

std::string quoted(const std::string& word) {
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + "'";
}

Finished shell(const std::string& command, int seconds) {
  const Scratch scratch;
  // Choosing Open MPI's ob1 saves 0.2 s a launch.
  const std::string line = fmt::format("OMPI_MCA_pml=ob1 timeout -k 5 {} bash -c {} </dev/null >{} 2>{}", seconds,
                                       quoted(command), quoted(scratch.path("out")), quoted(scratch.path("err")));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), scratch.read("out"), scratch.read("err")};
}

Finished run_dmebench(const std::string& arguments) { return shell(quoted(build_path("dmebench")) + " " + arguments); }

Finished run_broken(const std::string& arguments) {
  return shell(quoted(build_path("tests/dmebench_broken")) + " " + arguments);
}

std::string mpirun(int ranks) {
  // As settings and not flags, so that other MPIs ignore them.
  return fmt::format(
      "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
      "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe {} -n {} ",
      quoted(mpiexec()), ranks);
}

}  // namespace dmebench::test
