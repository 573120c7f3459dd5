// Every site of a deadlock run, its channels and its oracle, moved one step at a time.
#pragma once

#include "families/deadlock/deadlock_site.hpp"
#include "families/deadlock/oracle.hpp"

namespace dmebench::deadlock {

class SteppedDeadlock : Pinned {
 public:
  struct Move {
    enum class Kind : std::uint8_t { deliver, ring, poll, turn };
    Kind kind = Kind::deliver;
    /// The place among the busy channels or the timers, or the site that polls.
    std::uint32_t index = 0;
  };

  /// Every site has started.
  explicit SteppedDeadlock(const DeadlockPlan& plan);
  ~SteppedDeadlock();

  [[nodiscard]] std::vector<Move> moves() const;
  void make(Move move);
  /// Makes the move, and says what it was and what came of it.
  std::string make_and_tell(Move move);

  [[nodiscard]] bool finished() const;
  [[nodiscard]] std::uint32_t aborts() const { return shared_.aborts; }
  /// Whether the last move aborted a process of that kind.
  [[nodiscard]] bool just_aborted(AbortKind kind) const { return shared_.rulings.contains(kind); }
  [[nodiscard]] bool unsafe() const { return shared_.unsafe; }

  void save(Writer& writer) const;
  void load(Reader& reader);

 private:
  class Post;
  struct Letter {
    MessageType type = 0;
    std::vector<std::byte> payload;
  };
  struct Shared {
    /// By sender and receiver. None is empty.
    std::map<std::pair<SiteId, SiteId>, std::vector<Letter>> channels;
    std::set<Timer> timers;
    std::uint32_t next_row = 0;
    std::uint32_t aborts = 0;
    std::set<AbortKind> rulings;
    bool unsafe = false;
  };

  void record(const LogEntry& entry);
  [[nodiscard]] std::string tell(Move move) const;

  const DeadlockPlan* plan_;
  Shared shared_;
  Oracle oracle_;
  std::vector<std::unique_ptr<Post>> posts_;
  std::optional<std::vector<std::string>> effects_;
};

}  // namespace dmebench::deadlock
