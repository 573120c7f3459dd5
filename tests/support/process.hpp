#pragma once

#include <map>
#include <string>
#include <vector>

namespace dmebench::test {

using CsvRow = std::map<std::string, std::string>;

struct Finished {
  int status = 0;
  std::string out;
  std::string err;

  /// Standard output as CSV, by column name.
  [[nodiscard]] std::vector<CsvRow> rows() const;
};

/// One word for the shell.
std::string quoted(const std::string& word);
/// Runs a shell command under a time limit.
Finished shell(const std::string& command, int seconds = 200);
/// `arguments` go through the shell.
Finished run_dmebench(const std::string& arguments);
/// The same with the algorithms of tests/broken.
Finished run_broken(const std::string& arguments);
/// The start of a command that runs a program on `ranks` ranks.
std::string mpirun(int ranks);

inline double number(const CsvRow& row, const std::string& column) { return std::stod(row.at(column)); }

}  // namespace dmebench::test
