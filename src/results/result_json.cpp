#include "results/result_json.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "results/result_file.hpp"

namespace dmebench::inline results {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Provenance, date, version, commit, compiler, mpi_library, processor, hosts, cores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchMeans, weight, batches, standard_error, drift, watched)

namespace {

using Json = nlohmann::json;

constexpr int kFormatVersion = 1;
constexpr const char* kNotEntries = "'benchmarks' is not a list of entries";
/// Every other number in an entry is a figure, as Google Benchmark's counters are.
constexpr std::array<std::string_view, 10> kNotFigures{"family_index",     "per_family_instance_index",
                                                       "repetition_index", "threads",
                                                       "iterations",       "real_time",
                                                       "cpu_time",         "sites",
                                                       "seconds",          "launch"};

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Files from release 1.0 lack these.
void for_later_fields(auto& provenance, auto visit) {
  visit("threads", provenance.threads);
  visit("cpu_quota", provenance.cpu_quota);
  visit("cpus", provenance.cpus);
  visit("binding", provenance.binding);
  visit("transport", provenance.transport);
}

Json launch_json(const ResultSet& results, const Provenance& provenance) {
  Json launch = provenance;
  for_later_fields(provenance, [&](const char* name, const auto& field) { launch[name] = field; });
  launch["engine"] = results.engine;
  launch["options"] = results.settings;
  return launch;
}

Json context_json(Json launches) {
  Json context = launches.back();
  launches.erase(launches.size() - 1);
  context["earlier_launches"] = std::move(launches);
  context["format_version"] = kFormatVersion;
  context["executable"] = "dmebench";
  context["host_name"] = context["hosts"].empty() ? Json("") : context["hosts"].front();
  context["num_cpus"] = std::max(context["cores"], context["threads"]);
  return context;
}

std::uint64_t count_at(const Json& entry, const char* key, std::uint64_t most) {
  const Json& value = entry.at(key);
  if (value.is_number_unsigned() && value.get<std::uint64_t>() <= most) return value;
  throw std::invalid_argument(fmt::format("'{}' is not a whole number from 0 to {}", key, most));
}

Status parse_status(const std::string& name) {
  for (auto status = Status::ok; status <= Status::error; status = static_cast<Status>(static_cast<int>(status) + 1)) {
    if (to_string(status) == name) return status;
  }
  throw std::invalid_argument(fmt::format("'{}' is not a status", name));
}

Record parse_record(const Json& entry) {
  Record record{.point = {.family = entry.at("family"),
                          .algorithm = entry.at("algorithm"),
                          .sites = static_cast<SiteId>(count_at(entry, "sites", limits::kSites)),
                          .workload = entry.at("workload")},
                .repetition = static_cast<int>(count_at(entry, "repetition_index", limits::kRepetitions)),
                .measurement = {.status = parse_status(entry.at("status")),
                                .detail = entry.value("error_message", ""),
                                .iterations = count_at(entry, "iterations", UINT64_MAX),
                                .seconds = entry.at("seconds")}};
  const std::string name = entry.at("name");
  const std::size_t label_end = name.rfind(':' + record.point.workload);
  const std::size_t label_start = name.rfind('/', label_end) + 1;
  record.point.workload_label = name.substr(label_start, label_end - label_start);
  auto& figures = record.measurement.figures;
  for (const auto& [key, value] : entry.get_ref<const Json::object_t&>()) {
    if (value.is_number() && std::ranges::count(kNotFigures, key) == 0) figures.emplace_hint(figures.end(), key, value);
  }
  if (entry.contains("texts")) entry["texts"].get_to(record.measurement.texts);
  if (entry.contains("batch_means")) entry["batch_means"].get_to(record.measurement.batch_means);
  return record;
}

/// Turns each entry into a record as it is parsed, so that a large file is never held as JSON.
class Decoder {
 public:
  explicit Decoder(std::string name) : name_(std::move(name)) {}

  std::vector<ResultSet> decode(std::istream& stream) {
    const Json root = parse(stream);
    convert_batch();
    converting_.get();
    require_our_format(root);
    try {
      if (!damage_.empty()) throw std::invalid_argument(damage_);
      if (root.at("benchmarks") != Json::array()) throw std::invalid_argument(kNotEntries);
      return deal_to_launches(root["context"]);
    } catch (const std::exception& error) {
      throw InputError("{} is damaged: {}", name_, without_prefix(error));
    }
  }

 private:
  static constexpr std::size_t kBatch = 512;

  static std::string_view without_prefix(const std::exception& error) {
    const std::string_view text = error.what();
    return text.starts_with("[json") ? text.substr(text.find(' ') + 1) : text;
  }

  /// Keeps only the context. The parser takes quadratic time over a list of objects that are kept.
  Json parse(std::istream& stream) {
    using Event = Json::parse_event_t;
    bool in_benchmarks = false;
    try {
      return Json::parse(stream, [&](int depth, Event event, Json& value) {
        if (depth == 0) return event != Event::array_start;
        if (depth == 1 && event == Event::key) {
          in_benchmarks = value == "benchmarks";
          return in_benchmarks || value == "context";
        }
        if (!in_benchmarks || depth != 2 || event == Event::object_start || event == Event::key) return true;
        batch_.push_back(event == Event::object_end ? std::move(value) : Json());
        if (batch_.size() == kBatch) convert_batch();
        return false;
      });
    } catch (const Json::exception& error) {
      if (stream.eof()) throw InputError("{} is empty or cut off; copy it again from where it was written", name_);
      throw InputError("{} is not a result file, since it is not JSON: {:.100}", name_, without_prefix(error));
    }
  }

  /// Turning entries into records takes half as long as parsing them, so another thread does it meanwhile.
  void convert_batch() {
    if (converting_.valid()) converting_.get();
    converting_ = std::async([this, batch = std::exchange(batch_, {})]() mutable {
      for (const Json& entry : std::exchange(batch, {})) take(entry);
    });
  }

  /// A bad entry is only blamed once the file is known to be ours, and of this format.
  void take(const Json& entry) {
    if (damage_.empty() && !entry.is_object()) damage_ = kNotEntries;
    if (!damage_.empty()) return;
    try {
      entries_.emplace_back(count_at(entry, "launch", UINT32_MAX), parse_record(entry));
    } catch (const std::exception& error) {
      damage_ = fmt::format("entry {}: {}", entries_.size() + 1, without_prefix(error));
    }
  }

  void require_our_format(const Json& root) const {
    const Json::json_pointer where("/context/format_version");
    if (!root.contains(where) || !root[where].is_number_unsigned() || root[where] == 0) {
      throw InputError("{} is JSON, but not a result file of dmebench: its context has no format_version", name_);
    }
    if (root[where] > kFormatVersion) {
      throw InputError("{} has format version {}, and this dmebench reads up to {}; use a newer release", name_,
                       dump(root[where]), kFormatVersion);
    }
  }

  std::vector<ResultSet> deal_to_launches(const Json& context) {
    std::vector<ResultSet> launches;
    const auto add = [&](const Json& launch) {
      launches.push_back({.engine = launch.at("engine"),
                          .settings = launch.at("options").get<Settings>(),
                          .provenance = launch.get<Provenance>()});
      for_later_fields(launches.back().provenance,
                       [&](const char* name, auto& field) { field = launch.value(name, field); });
    };
    std::ranges::for_each(context.at("earlier_launches"), add);
    add(context);
    for (auto& [launch, record] : entries_) {
      if (launch >= launches.size()) throw std::invalid_argument(fmt::format("there is no launch {}", launch));
      launches[launch].records.push_back(std::move(record));
    }
    return launches;
  }

  std::string name_;
  std::vector<std::pair<std::size_t, Record>> entries_;
  std::string damage_;
  std::vector<Json> batch_;
  std::future<void> converting_;  // last, so that it ends before what it writes to
};

}  // namespace

std::string ResultEncoder::start(std::span<const ResultSet> results) {
  Json launches = Json::array();
  std::string entries;
  for (const ResultSet& set : results) {
    std::map<const Provenance*, std::size_t> earlier;
    for (const Record& record : set.records) {
      if (record.earlier_launch && earlier.emplace(record.earlier_launch.get(), launches.size()).second) {
        launches.push_back(launch_json(set, *record.earlier_launch));
      }
    }
    last_launch_ = launches.size();
    launches.push_back(launch_json(set, set.provenance));
    for (const Record& record : set.records) {
      entries += entry(record, record.earlier_launch ? earlier[record.earlier_launch.get()] : last_launch_);
    }
  }
  return "{\"context\": " + dump(context_json(std::move(launches)), 2) + ",\n\"benchmarks\": [" + entries;
}

std::string ResultEncoder::entry(const Record& record, std::size_t launch) {
  const char* separator = point_numbers_.empty() ? "\n" : ",\n";
  const Measurement& measured = record.measurement;
  Json json = Json::object();
  for (const auto& [name, figure] : measured.figures) {
    if (std::isfinite(figure)) json[name] = figure;
  }
  json["name"] = json["run_name"] = record.point.name();
  json["family_index"] = point_numbers_.emplace(record.point, point_numbers_.size()).first->second;
  json["per_family_instance_index"] = 0;
  json["run_type"] = "iteration";
  json["repetition_index"] = record.repetition;
  json["threads"] = 1;
  json["iterations"] = measured.iterations;
  json["real_time"] = json["cpu_time"] =
      measured.iterations == 0 ? 0.0 : measured.seconds * 1e6 / static_cast<double>(measured.iterations);
  json["time_unit"] = "us";
  if (measured.status != Status::ok) json["error_occurred"] = true;
  if (!measured.detail.empty()) json["error_message"] = measured.detail;

  json["family"] = record.point.family;
  json["algorithm"] = record.point.algorithm;
  json["sites"] = record.point.sites;
  json["workload"] = record.point.workload;
  json["status"] = to_string(measured.status);
  json["seconds"] = measured.seconds;
  json["launch"] = launch;
  if (!measured.texts.empty()) json["texts"] = measured.texts;
  if (!measured.batch_means.empty()) json["batch_means"] = measured.batch_means;
  return separator + dump(json);
}

std::string result_json(std::span<const ResultSet> results) {
  return ResultEncoder().start(results).append(ResultEncoder::kEnding);
}

std::vector<ResultSet> read_launches(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw InputError("{} is a folder, not a result file", path.string());
  // A run that is still going may extend the copy that is being read, which a second reading cures.
  for (int attempts_left = 3;; --attempts_left) {
    const auto written = std::filesystem::last_write_time(path, error);
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
    try {
      return Decoder(path.string()).decode(stream);
    } catch (const InputError&) {
      const bool growing =
          std::filesystem::is_regular_file(path, error) && written != std::filesystem::last_write_time(path, error);
      if (attempts_left == 0 || !growing) throw;
    }
  }
}

}  // namespace dmebench::inline results
