#include "results/result_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "base/error.hpp"
#include "os/growing_file.hpp"
#include "results/result_json.hpp"

namespace dmebench::inline results {
namespace {

std::vector<std::string> differences(const ResultSet& first, const ResultSet& second) {
  if (first.engine != second.engine)
    return setting_differences({{"engine", first.engine}}, {{"engine", second.engine}});
  return setting_differences(first.settings, second.settings);
}

/// Marks the launch's records as earlier than those of `results`, and puts them first.
void prepend(ResultSet launch, ResultSet& results) {
  const auto provenance = std::make_shared<const Provenance>(std::move(launch.provenance));
  for (Record& record : launch.records) {
    if (!record.earlier_launch) record.earlier_launch = provenance;
  }
  results.records.insert(results.records.begin(), std::make_move_iterator(launch.records.begin()),
                         std::make_move_iterator(launch.records.end()));
}

/// What the file holds, if the run is to go on from it.
std::optional<ResultSet> results_to_keep(const std::filesystem::path& path, IfExists if_exists,
                                         const ResultSet& planned) {
  if (if_exists == IfExists::overwrite || !std::filesystem::exists(path)) return std::nullopt;
  if (if_exists == IfExists::refuse) {
    throw InputError("{} exists; pass --resume to add to it, or --overwrite to replace it", path.string());
  }
  ResultSet kept = read_result_file(path);
  if (const auto unlike = differences(kept, planned); !unlike.empty()) {
    throw InputError("cannot resume {}, which was made with other settings (the file's first): {}", path.string(),
                     fmt::join(unlike, "; "));
  }
  return kept;
}

}  // namespace

std::vector<std::string> setting_differences(const Settings& first, const Settings& second) {
  const auto value = [](const Settings& settings, const std::string& name) {
    return settings.contains(name) && !settings.at(name).empty() ? settings.at(name) : "none";
  };
  Settings both = first;
  both.insert(second.begin(), second.end());
  std::vector<std::string> unlike;
  for (const auto& [name, unused] : both) {
    if (value(first, name) == value(second, name)) continue;
    unlike.push_back(fmt::format("--{} {} against {}", name, value(first, name), value(second, name)));
  }
  return unlike;
}

ResultSet read_result_file(const std::filesystem::path& path) {
  std::vector<ResultSet> launches = read_launches(path);
  ResultSet results = std::move(launches.back());
  for (launches.pop_back(); !launches.empty(); launches.pop_back()) {
    if (const auto unlike = differences(launches.back(), results); !unlike.empty()) {
      throw InputError("{} merges runs with unlike settings: {}", path.string(), fmt::join(unlike, "; "));
    }
    prepend(std::move(launches.back()), results);
  }
  return results;
}

void check_result_path(const std::filesystem::path& path, IfExists if_exists, const ResultSet& planned) {
  os::require_writable(path);
  os::WriteLock::require_free(path);
  results_to_keep(path, if_exists, planned);
}

struct ResultWriter::State {
  explicit State(const std::filesystem::path& path) : lock(path) {}

  os::WriteLock lock;
  ResultEncoder encoder;
  std::optional<os::GrowingFile> file;
  std::string unwritten;
  std::chrono::steady_clock::time_point next_write;
};

ResultWriter::ResultWriter(const std::filesystem::path& path, IfExists if_exists, ResultSet& results) {
  os::require_writable(path);
  state_ = std::make_unique<State>(path);
  if (auto kept = results_to_keep(path, if_exists, results)) prepend(std::move(*kept), results);
  try {
    state_->file.emplace(path, state_->encoder.start({&results, 1}), std::string(ResultEncoder::kEnding));
  } catch (const std::system_error& error) {
    throw InputError("{}", error.what());
  }
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::append(const Record& record) {
  state_->unwritten += state_->encoder.add(record);
  flush_if_due();
}

void ResultWriter::flush_if_due() {
  if (std::chrono::steady_clock::now() >= state_->next_write) flush();
}

void ResultWriter::flush() {
  constexpr int kWorkOverWriting = 20;
  if (state_->unwritten.empty()) return;
  const auto began = std::chrono::steady_clock::now();
  state_->file->append(std::exchange(state_->unwritten, {}));
  state_->next_write = began + (kWorkOverWriting * (std::chrono::steady_clock::now() - began));
}

}  // namespace dmebench::inline results
