// The small parts under the engines: the codec, queues, clocks, histograms and values as people type them.
#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/histogram.hpp"
#include "base/text.hpp"
#include "dmebench/describe.hpp"
#include "dmebench/site_queue.hpp"
#include "engines/mpi/clock.hpp"
#include "engines/mpi/clock_model.hpp"
#include "engines/mpi/tag.hpp"
#include "experiment/message_queue.hpp"

namespace dmebench {
namespace {

using namespace mpi;

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

enum class Colour : std::uint8_t { red, deep_blue };

struct Everything {
  Colour colour = Colour::red;
  std::optional<Stamp> claim;
  std::vector<bool> flags;
  std::map<int, std::set<int>> edges;
  std::deque<std::string> words;
  SiteSet sites;
  SiteQueue queue;
};

TEST(Codec, RoundTripsAndNamesEveryKindOfField) {
  Everything value{Colour::deep_blue, Stamp{7, 2}, {true, false}, {{1, {2, 3}}}, {"a"}};
  value.sites.insert(70);
  for (const SiteId site : {4, 5, 6}) value.queue.push_back(site);
  value.queue.pop_front();
  Writer writer;
  encode(writer, value);
  Reader reader(writer.bytes());
  Everything used{.flags = {true, true, true}, .edges = {{9, {}}}};
  decode(reader, used);
  EXPECT_TRUE(reader.rest().empty());
  EXPECT_EQ(describe(used),
            "{colour=deep_blue claim=(7,2) flags=[true,false] edges=[(1,[2,3])] words=[a] sites=[70] queue=[5,6]}");
  Reader cut(writer.bytes().first(5));
  EXPECT_THROW(decode(cut, used), std::length_error);
}

TEST(MessageQueue, KeepsEachChannelInOrderUnderJitter) {
  const Network network{.latency = 10us, .jitter = 500us};
  Channels channels(network, 1);
  MessageQueue queue;
  for (int sent = 0; sent < 3000; ++sent) {
    const std::vector<int> body(1 + (sent % 40), sent);  // some too large to be kept inline
    queue.push({channels.arrival(sent % 3, 3, sent * 1us), sent % 3, 3, Traffic::protocol},
               std::as_bytes(std::span(body)));
  }
  std::array next{0, 1, 2};
  for (Duration last{}; queue.next_due() != kNever;) {
    queue.pop([&](const MessageQueue::Envelope& envelope, Bytes body) {
      Reader reader(body.last(sizeof(int)));
      const int sent = decode<int>(reader);
      EXPECT_EQ(sent, std::exchange(next.at(envelope.from), sent + 3));
      EXPECT_GE(envelope.due, std::exchange(last, envelope.due));
      EXPECT_THAT(envelope.due - sent * 1us, testing::AllOf(testing::Ge(10us), testing::Le(510us)));
    });
  }
  EXPECT_EQ(next, (std::array{3000, 3001, 3002}));
}

TEST(ClockModel, FollowsDriftWithinItsOwnBound) {
  static constexpr double kDrift = 80e-6;
  const auto local_at = [](Duration reference) {
    return 5000s + reference + std::chrono::duration_cast<Duration>(reference * kDrift);
  };
  ClockEstimator estimator;
  Random random{1};
  for (Duration asked{}; asked <= 60s; asked += 500ms) {
    const Duration read = asked + 2us + Duration(random.below(8000));
    estimator.add({asked, local_at(read), read + 2us + Duration(random.below(8000))});
    const ClockModel model = estimator.model();
    for (const Duration later : {asked + 1s, asked + 20s}) {
      EXPECT_LE(std::chrono::abs(model.to_reference(local_at(later)) - later), model.error_at(later));
    }
  }
  EXPECT_NEAR(estimator.model().drift, -kDrift, 1e-6);
  EXPECT_LT(estimator.model().error_at(80s), 30us) << "uncorrected, 20 s of this drift is 1600 us";
}

TEST(QuickClock, NeverRunsBackOrStraysFromTheKernels) {
  constexpr Duration kTolerance = 1us;
  QuickClock clock;
  Duration last{};
  for (const Duration began = local_time(); last - began < 100ms;) {
    const Duration before = local_time();
    const Duration reading = clock.now();
    const Duration after = local_time();
    ASSERT_GE(reading, std::max(last, before - kTolerance));
    ASSERT_LE(reading, after + kTolerance);
    last = reading;
  }
}

TEST(WireTag, FitsTheLeastRangeThatMpiAllows) {
  for (const std::size_t size : {0, 32, 510, 511, 1984}) {
    const WireTag wire = WireTag::of(Tag::announcement, size % 2 == 1, size);
    EXPECT_LE(wire.bits, 32767);
    EXPECT_EQ(wire.tag(), Tag::announcement);
    EXPECT_EQ(wire.rung(), size % 2 == 1);
    EXPECT_EQ(wire.size(), std::min(size, WireTag::kLong));
  }
}

TEST(Histogram, GivesPercentilesWithinItsPrecision) {
  Histogram low;
  Histogram high;
  for (int value = 1; value <= 1000; ++value) (value <= 300 ? low : high).add(value * 1us);
  low.merge(high);
  EXPECT_NEAR(low.percentile(0.5), 500e3, 500e3 / 64);
  EXPECT_NEAR(low.percentile(0.99), 990e3, 990e3 / 64);
  EXPECT_EQ(low.overall().value(), 500.5e3);
}

TEST(Text, ReadsDurationsAndLists) {
  EXPECT_EQ(parse_duration("1.5ms", "-"), 1500us);
  EXPECT_EQ(parse_duration("20 \u00b5s", "-"), 20us);
  EXPECT_EQ(format_duration(1500us), "1500us");
  EXPECT_THAT([] { parse_duration("5", "--hold"); }, ThrowsMessage<InputError>(HasSubstr("--hold: '5' has no unit")));
  for (const char* bad : {"-1ms", "ms", "infs", "2h", "1e30s"})
    EXPECT_THROW(parse_duration(bad, "-"), InputError) << bad;
  EXPECT_EQ(format_site_list(parse_site_list("2, 4-6,5,9", "-", 0, 9)), "2,4-6,9");
  for (const char* bad : {"", "3-1", "10", "1.5", "-1"})
    EXPECT_THROW(parse_site_list(bad, "-", 0, 9), InputError) << bad;
}

}  // namespace
}  // namespace dmebench
