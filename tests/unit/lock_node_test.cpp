#include "node/lock_node.hpp"

#include <gmock/gmock.h>

#include "dmebench/deadlock.hpp"
#include "dmebench/mutex.hpp"
#include "families/mutex/catalogue.hpp"
#include "tests/support/deadlock_runs.hpp"

namespace dmebench::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct SentTo {
  static constexpr std::size_t kHeadroom = 0;
  void send(SiteId to, MessageType /*type*/, Writer& /*draft*/) { sites.push_back(to); }
  std::vector<SiteId> sites;
};

TEST(LockNode, HandlesItsOwnMessagesWithinTheCall) {
  const dmebench::Setup setup{.sites = 3};
  SentTo outbox;
  LockNode coordinator(mutex::find_mutex("centralized"), 0, setup, outbox);
  coordinator.request();
  EXPECT_EQ(coordinator.state(), LockState::executing);
  coordinator.receive(2, 0, {});
  EXPECT_THAT(outbox.sites, ElementsAre());
  coordinator.release();
  EXPECT_EQ(coordinator.state(), LockState::idle);
  EXPECT_THAT(outbox.sites, ElementsAre(2));
}

TEST(LockNode, GoesOnFromASavedStateWithoutStartingAgain) {
  const dmebench::Setup setup{.sites = 2};
  SentTo outbox;
  LockNode first(mutex::find_mutex("token-ring"), 0, setup, outbox);
  first.start();
  first.request();
  Writer saved;
  first.save(saved);

  LockNode second(mutex::find_mutex("token-ring"), 0, setup, outbox);
  Reader reader(saved.bytes());
  second.load(reader);
  second.start();
  EXPECT_EQ(second.state(), LockState::requesting);
  EXPECT_THAT(outbox.sites, ElementsAre(1)) << "a second start would make a second token";
}

TEST(Loopback, StopsADetectorThatOnlyTalksToItself) {
  const Result result = run(built_in({.kind = deadlock::WorkloadKind::ring}, 2), "broken-echoing");
  EXPECT_EQ(result.status, Status::error);
  EXPECT_THAT(result.detail, HasSubstr("sends messages to itself without end"));
}

struct Plain {
  using Site = Protocol<>;
};
struct NonConstStamp : Plain {
  std::optional<Stamp> stamp();
};
struct SendingInit : Plain {
  void init(Site& site);
};
struct OverloadedStart : Plain {
  void start();
  void start(int);
};
struct FieldsWithHooksNames : Plain {
  Stamp stamp;
  static constexpr int start = 0;
};

TEST(Hooks, AreFoundByNameWhateverTheirSignature) {
  using namespace detail;
  EXPECT_TRUE(DefinesStamp<NonConstStamp> && !Stamps<NonConstStamp>);
  EXPECT_TRUE(DefinesInit<SendingInit> && !Initialises<SendingInit>);
  EXPECT_TRUE(DefinesStart<OverloadedStart> && !Starts<OverloadedStart>);
  EXPECT_FALSE(DefinesStamp<FieldsWithHooksNames> || DefinesStart<FieldsWithHooksNames> || DefinesInit<Plain>);
}

}  // namespace
}  // namespace dmebench::test
