#include "families/deadlock/check/stepped_deadlock.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "families/deadlock/log_text.hpp"

namespace dmebench::deadlock {

/// One site, and its way to the others.
class SteppedDeadlock::Post final : public Outbox {
 public:
  Post(SteppedDeadlock& system, SiteId self) : site(self, *system.plan_, *this), system_(&system), self_(self) {}

  void send(SiteId to, MessageType type, Bytes payload) override {
    system_->shared_.channels[{self_, to}].push_back({type, {payload.begin(), payload.end()}});
  }
  void set_timer(const Timer& timer) override { system_->shared_.timers.insert(timer); }
  void record(const LogEntry& entry) override { system_->record(entry); }

  DeadlockSite site;

 private:
  SteppedDeadlock* system_;
  SiteId self_;
};

SteppedDeadlock::SteppedDeadlock(const DeadlockPlan& plan) : plan_(&plan), oracle_(plan.workload()) {
  for (SiteId site = 0; site < plan.sites(); ++site) posts_.push_back(std::make_unique<Post>(*this, site));
  for (const auto& post : posts_) post->site.set_up();
  for (const auto& post : posts_) post->site.start();
}

SteppedDeadlock::~SteppedDeadlock() = default;

void SteppedDeadlock::record(const LogEntry& entry) {
  const std::optional<Ruling> ruling = oracle_.read(entry);
  if (ruling) shared_.rulings.insert(ruling->kind);
  shared_.unsafe = shared_.unsafe || oracle_.unsafe();
  if (entry.kind == LogEntry::Kind::aborted) ++shared_.aborts;
  if (!effects_ || entry.kind == LogEntry::Kind::released) return;
  effects_->push_back(entry_in_words(plan_->workload(), entry));
  if (ruling && plan_->method->detects()) effects_->back() += fmt::format(" ({})", ruling_in_words(ruling->kind));
}

std::vector<SteppedDeadlock::Move> SteppedDeadlock::moves() const {
  if (finished()) return {};
  std::vector<Move> moves;
  std::vector<bool> sending(plan_->sites());
  bool locks_in_flight = false;
  for (const auto& [ends, letters] : shared_.channels) {
    moves.push_back({Move::Kind::deliver, static_cast<std::uint32_t>(moves.size())});
    sending[ends.first] = true;
    locks_in_flight =
        locks_in_flight || holds_up_a_row(*plan_->method, std::ranges::min(letters, {}, &Letter::type).type);
  }
  for (std::uint32_t timer = 0; timer < shared_.timers.size(); ++timer) moves.push_back({Move::Kind::ring, timer});
  // A site that could poll again and again with nothing delivered would have endless states.
  for (std::uint32_t site = 0; plan_->method->polls && site < sending.size(); ++site) {
    if (!sending[site]) moves.push_back({Move::Kind::poll, site});
  }
  if (!locks_in_flight && shared_.next_row < plan_->workload().turns.size()) moves.push_back({Move::Kind::turn});
  return moves;
}

void SteppedDeadlock::make(Move move) {
  shared_.rulings.clear();
  if (move.kind == Move::Kind::deliver) {
    const auto channel = std::next(shared_.channels.begin(), move.index);
    const auto [from, to] = channel->first;
    const Letter letter = std::move(channel->second.front());
    channel->second.erase(channel->second.begin());
    if (channel->second.empty()) shared_.channels.erase(channel);
    posts_[to]->site.receive(from, letter.type, letter.payload);
  } else if (move.kind == Move::Kind::ring) {
    const Timer timer = shared_.timers.extract(std::next(shared_.timers.begin(), move.index)).value();
    posts_[timer.waiter.attempt.home]->site.ring(timer);
  } else if (move.kind == Move::Kind::poll) {
    posts_[move.index]->site.poll();
  } else {
    const ProcessId process = plan_->workload().turns[shared_.next_row++];
    posts_[plan_->deployment->home_of(process)]->site.take_turn(process);
  }
  std::erase_if(shared_.timers,
                [&](const Timer& timer) { return !posts_[timer.waiter.attempt.home]->site.awaits(timer); });
}

std::string SteppedDeadlock::tell(Move move) const {
  const Workload& workload = plan_->workload();
  if (move.kind == Move::Kind::deliver) {
    const auto& [ends, letters] = *std::next(shared_.channels.begin(), move.index);
    return fmt::format("site {} receives {} from site {}", ends.second,
                       message_names(*plan_->method)[letters.front().type], ends.first);
  }
  if (move.kind == Move::Kind::ring) {
    const Timer& timer = *std::next(shared_.timers.begin(), move.index);
    constexpr std::array kWords{" ends a piece of work", " ends its rest", " has waited for its time"};
    return workload.process_name(timer.waiter.attempt.process) + kWords.at(static_cast<std::size_t>(timer.kind));
  }
  if (move.kind == Move::Kind::poll) return fmt::format("site {} polls", move.index);
  return fmt::format("the next row of {} comes up", workload.process_name(workload.turns[shared_.next_row]));
}

std::string SteppedDeadlock::make_and_tell(Move move) {
  const std::string cause = tell(move);
  effects_.emplace();
  try {
    make(move);
  } catch (const std::exception& error) {
    effects_->emplace_back(error.what());
  }
  return effects_->empty() ? cause : fmt::format("{}: {}", cause, fmt::join(*effects_, "; "));
}

bool SteppedDeadlock::finished() const {
  return std::ranges::all_of(posts_, [](const auto& post) { return post->site.unfinished() == 0; });
}

void SteppedDeadlock::save(Writer& writer) const {
  encode(writer, shared_);
  oracle_.save(writer);
  for (const auto& post : posts_) post->site.save(writer);
}

void SteppedDeadlock::load(Reader& reader) {
  decode(reader, shared_);
  oracle_.load(reader);
  for (const auto& post : posts_) post->site.load(reader);
}

}  // namespace dmebench::deadlock
