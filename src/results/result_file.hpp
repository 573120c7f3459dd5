// Result files: Google Benchmark's JSON, one entry a repetition. docs/results.md describes it.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace dmebench::inline results {

/// One set for each launch. An InputError that names the cause if the file is cut off, foreign or of a newer format.
std::vector<ResultSet> read_launches(const std::filesystem::path& path);
/// The same as one set, for a file whose launches all had the same settings.
ResultSet read_result_file(const std::filesystem::path& path);
std::string result_json(std::span<const ResultSet> results);
inline std::string result_json(const ResultSet& results) { return result_json({&results, 1}); }

/// "--hold 10us against 20us" for each way in which the two differ.
std::vector<std::string> setting_differences(const Settings& first, const Settings& second);

enum class IfExists : std::uint8_t { refuse, overwrite, resume };

/// Throws the InputError that opening a ResultWriter would, and changes nothing. Only the engine and the
/// settings of `planned` are looked at.
void check_result_path(const std::filesystem::path& path, IfExists if_exists, const ResultSet& planned);

/// A result file that is valid at every instant.
class ResultWriter : Pinned {
 public:
  /// Starts the file with `results`. On resuming, first adds to them the records that the file holds.
  ResultWriter(const std::filesystem::path& path, IfExists if_exists, ResultSet& results);
  ~ResultWriter();

  /// A std::system_error if the disk refuses. The file then still holds every earlier record.
  /// Records that come faster than the disk can sync are written together, with a later one or by a flush.
  void append(const Record& record);
  /// Does nothing soon after the last write.
  void flush_if_due();
  void flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace dmebench::inline results
