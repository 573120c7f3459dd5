#include "report/diagrams/diagram.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/random.hpp"
#include "families/mutex/catalogue.hpp"
#include "families/mutex/check/replay.hpp"
#include "report/diagrams/geometry.hpp"

namespace dmebench {
namespace {

using namespace diagrams;
using namespace mutex;

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

/// Every site of four enters once, and then each site's clock is set wrong by far more than the whole run lasts.
Diagram skewed(const MutexInfo& algorithm, std::uint64_t seed) {
  const Scenario scenario = parse_scenario("s", "sites 4\n3 requests\n1 requests\n0 requests\n2 requests\nfinish");
  Diagram diagram{.algorithm = algorithm.name, .sites = 4, .events = replay(scenario, algorithm).events};
  for (TraceEvent& event : diagram.events) event.time += 1ms * (Random::stream(seed, event.site).below(5));
  std::ranges::stable_sort(diagram.events, {}, &TraceEvent::site);
  return diagram;
}

Diagram every_kind(const std::string& text) {
  const std::vector<Field> fields{{text, text}};
  return {.algorithm = text,
          .flaw = text,
          .source = text,
          .failure = text,
          .sites = 2,
          .events = {{.kind = EventKind::start, .state = fields},
                     {.kind = EventKind::request, .time = 1us},
                     {.kind = EventKind::send, .time = 1us, .peer = 1, .label = text, .contents = fields},
                     {.kind = EventKind::receive, .site = 1, .time = 2us, .label = text},
                     {.kind = EventKind::pause, .site = 1, .time = 3us},
                     {.kind = EventKind::enter, .time = 4us},
                     {.kind = EventKind::send, .time = 4us, .peer = 1, .message = 1, .label = "Lost"},
                     {.kind = EventKind::lose, .site = 1, .time = 5us, .message = 1, .label = "Lost"},
                     {.kind = EventKind::leave, .time = 6us},
                     {.kind = EventKind::send, .time = 6us, .peer = 1, .message = 2, .label = "Late"},
                     {.kind = EventKind::note, .site = 1, .time = 7us, .label = text},
                     {.kind = EventKind::crash, .site = 1, .time = 8us}},
          .panels = {{text, R"(<svg id="graph" width="9" height="9"/>)", 9, 9}}};
}

TEST(Diagram, WrongClocksTurnNoArrowBackAndMakeNoSectionsOverlap) {
  std::uint64_t seed = 0;
  for (const MutexInfo* algorithm : select_mutexes("all")) {
    const Diagram diagram = skewed(*algorithm, ++seed);
    const Timeline timeline = order_by_cause(diagram.events, diagram.sites);
    const Columns columns = lay_out_columns(timeline, diagram.sites);
    ASSERT_EQ(timeline.moments.size(), diagram.events.size());
    EXPECT_TRUE(std::ranges::is_sorted(timeline.moments, {}, &Moment::time));
    int inside = 0;
    for (const Moment& moment : timeline.moments) {
      const EventKind kind = moment.event->kind;
      inside += static_cast<int>(kind == EventKind::enter) - static_cast<int>(kind == EventKind::leave);
      EXPECT_LE(inside, 1) << algorithm->name;
      if (kind != EventKind::receive) continue;
      const Moment& send = timeline.moments.at(moment.partner.value());
      EXPECT_EQ(message_in_full(*send.event), message_in_full(*moment.event));
      EXPECT_LT(columns.x.at(send.step), columns.x.at(moment.step)) << algorithm->name;
    }
  }
}

TEST(Diagram, PerfettoFlowsRunForwardAndSlicesNest) {
  const auto trace = nlohmann::json::parse(draw_diagram(skewed(find_mutex("lamport"), 3), DiagramFormat::perfetto));
  std::map<int, double> sent;
  std::map<int, std::vector<std::pair<long, long>>> slices;
  std::multiset<std::string> names;
  for (const auto& entry : trace.at("traceEvents")) {
    const std::string phase = entry.at("ph");
    names.insert(phase == "X" ? entry.at("name").get<std::string>() : phase);
    if (phase == "M") continue;
    const double time = entry.at("ts");
    if (phase == "s") sent[entry.at("id")] = time;
    if (phase == "f") {
      EXPECT_LT(sent.at(entry.at("id")), time);
    }
    if (phase != "X") continue;
    const std::pair slice{std::lround(1e3 * time), std::lround(1e3 * (time + entry.at("dur").get<double>()))};
    for (const auto& [begin, end] : slices[entry.at("tid")]) {
      EXPECT_TRUE(slice.second <= begin || end <= slice.first || (begin <= slice.first && slice.second <= end));
    }
    slices[entry.at("tid")].push_back(slice);
  }
  EXPECT_EQ(names.count("f"), 4 * 9);
  EXPECT_EQ(names.count("waiting"), 4);
  EXPECT_EQ(names.count("critical section"), 4);
}

TEST(Diagram, DrawsEveryKindOfEventAndThePanels) {
  for (const DiagramFormat format : {DiagramFormat::svg, DiagramFormat::html}) {
    const std::string file = draw_diagram(every_kind("plain"), format);
    for (const char* part : {">request<", ">waiting<", ">critical section<", ">paused<", ">crash<", ">lost message<",
                             ">still in flight<", "site 1 plain", "flawed on purpose", "id=\"graph\""}) {
      EXPECT_THAT(file, HasSubstr(part));
    }
  }
}

TEST(Diagram, UsersTextStaysText) {
  const Diagram diagram = every_kind("</script><b>\"{x}&");
  EXPECT_THAT(draw_diagram(diagram, DiagramFormat::svg), Not(HasSubstr("<b>")));
  EXPECT_THAT(draw_diagram(diagram, DiagramFormat::html), Not(HasSubstr("<b>")));
  EXPECT_TRUE(nlohmann::json::accept(draw_diagram(diagram, DiagramFormat::perfetto)));
}

TEST(Diagram, AnEmptyTraceIsDrawnAndAnUnknownExtensionIsRefused) {
  for (const char* name : {"a.svg", "a.HTML", "a.json"}) {
    EXPECT_THAT(draw_diagram({.sites = 1}, diagram_format(name)), HasSubstr("site 0"));
  }
  EXPECT_THROW(diagram_format("a.png"), InputError);
}

}  // namespace
}  // namespace dmebench
