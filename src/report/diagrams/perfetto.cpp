// Each site is a thread. Spells are long slices, events are short ones inside them, and messages are flows.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "report/diagrams/space_time.hpp"
#include "report/diagrams/writers.hpp"

namespace dmebench::diagrams {
namespace {

using Json = nlohmann::json;

constexpr Duration kTick{1};

struct Slice {
  Duration begin{};
  Duration length{};
};

/// Slices of one thread must nest, and a flow must run forward, so events at one instant are set 2 ns apart.
std::vector<Slice> slices_of(const Timeline& timeline, SiteId sites) {
  constexpr int kSlicesAcross = 400;
  const Duration longest = std::max(kTick, timeline.moments.back().time / kSlicesAcross);
  std::vector<Slice> slices;
  std::vector<std::optional<std::size_t>> latest(sites);
  for (const Moment& moment : timeline.moments) {
    Duration begin = moment.time;
    if (moment.partner && *moment.partner < slices.size()) {
      begin = std::max(begin, slices[*moment.partner].begin + (2 * kTick));
    }
    if (const auto before = std::exchange(latest[moment.event->site], slices.size())) {
      Slice& previous = slices[*before];
      begin = std::max(begin, previous.begin + (2 * kTick));
      previous.length = std::min(previous.length, begin - previous.begin - kTick);
    }
    slices.push_back({begin, longest});
  }
  return slices;
}

class PerfettoWriter {
 public:
  void name(std::string_view what, SiteId site, const std::string& name) {
    Json entry = on_thread("M", site, what);
    entry["args"]["name"] = name;
    add(entry);
  }

  void slice(SiteId site, std::string_view name, Slice slice, const TraceEvent* details = nullptr) {
    Json entry = on_thread("X", site, name);
    entry["ts"] = microseconds(slice.begin);
    entry["dur"] = microseconds(slice.length);
    if (details != nullptr) {
      for (const Field& field : details->contents) entry["args"]["message"][field.name] = field.value;
      for (const Field& field : details->state) entry["args"]["state"][field.name] = field.value;
    }
    add(entry);
  }

  void flow(const TraceEvent& end, std::size_t id, Duration time) {
    Json entry = on_thread(end.kind == EventKind::send ? "s" : "f", end.site, end.label);
    entry["cat"] = "message";
    entry["id"] = id;
    entry["ts"] = microseconds(time);
    entry["bp"] = "e";  // binds to the slice that encloses it
    add(entry);
  }

  [[nodiscard]] std::string finish() const {
    return "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[" + entries_ + "\n]}\n";
  }

 private:
  static Json on_thread(std::string_view phase, SiteId site, std::string_view name) {
    Json entry;
    entry["ph"] = phase;
    entry["name"] = name;
    entry["pid"] = 1;
    entry["tid"] = site + 1;  // Perfetto takes thread 0 for the idle task
    return entry;
  }

  void add(const Json& entry) {
    entries_ += (entries_.empty() ? "\n" : ",\n") + entry.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  std::string entries_;
};

}  // namespace

std::string perfetto_json(const Diagram& diagram, const Timeline& timeline) {
  PerfettoWriter writer;
  writer.name("process_name", 0,
              fmt::format("{}: {}{}{}{}", diagram.title(), diagram.summary(),
                          diagram.timed ? "" : "; times only give the order", diagram.failure.empty() ? "" : "; ",
                          diagram.failure));
  for (SiteId site = 0; site < diagram.sites; ++site) writer.name("thread_name", site, fmt::format("site {}", site));
  if (timeline.moments.empty()) return writer.finish();

  const std::vector<Slice> slices = slices_of(timeline, diagram.sites);
  Duration end{};
  for (const Slice& slice : slices) end = std::max(end, slice.begin + slice.length);
  for (const Spell& spell : timeline.spells) {
    const Duration begin = slices[spell.from].begin;
    writer.slice(spell.site, spell.activity == Activity::inside ? "critical section" : describe(spell.activity),
                 {begin, (spell.to ? slices[*spell.to].begin : end) - begin});
  }
  for (std::size_t index = 0; index < slices.size(); ++index) {
    const Moment& moment = timeline.moments[index];
    writer.slice(moment.event->site, event_in_words(*moment.event), slices[index], moment.event);
    if (moment.partner) writer.flow(*moment.event, std::min(index, *moment.partner) + 1, slices[index].begin);
  }
  return writer.finish();
}

}  // namespace dmebench::diagrams
