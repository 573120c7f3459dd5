#include "model/mutex/rehearsal.hpp"

#include "model/interrupt.hpp"
#include "model/random.hpp"

namespace dmebench {

class Rehearsal::Player final : public MutexLink {
 public:
  Player(SiteId site, const MutexPlan& plan, std::deque<Cue>& cues)
      : MutexLink(site, plan.setup), algorithm(plan.algorithm->make(*this)), cues_(&cues) {}

  std::unique_ptr<MutexAlgorithm> algorithm;

 private:
  void transmit(SiteId to, MessageType type, Writer& draft) override {
    cues_->push_back({self(), to, type, {draft.bytes().begin(), draft.bytes().end()}});
  }

  std::deque<Cue>* cues_;
};

Rehearsal::Rehearsal(const MutexPlan& plan) {
  // Path reversal is then within 1% of its steady cost, at any N.
  constexpr std::size_t kTurnsEach = 5;
  for (SiteId site = 0; site < plan.setup.sites; ++site)
    players_.push_back(std::make_unique<Player>(site, plan, cues_));
  for (const std::unique_ptr<Player>& player : players_) player->algorithm->start();
  deliver_all();
  Random random{plan.seed};
  for (std::size_t turn = 0; turn < kTurnsEach * plan.requesters.size() && !interrupted(); ++turn) {
    Player& player = *players_[plan.requesters[random.below(plan.requesters.size())]];
    player.algorithm->request();
    deliver_all();
    if (!player.take_grant()) throw std::logic_error("a lone request was never granted");
    player.algorithm->release();
    deliver_all();
  }
}

Rehearsal::~Rehearsal() = default;

const MutexAlgorithm& Rehearsal::algorithm(SiteId site) const { return *players_[site]->algorithm; }

void Rehearsal::deliver_all() {
  constexpr std::size_t kMostEach = 1000;
  for (std::size_t delivered = 0; !cues_.empty(); ++delivered, cues_.pop_front()) {
    if (delivered == kMostEach * players_.size()) throw std::logic_error("its messages for one request never end");
    const Cue& cue = cues_.front();
    players_[cue.to]->algorithm->receive(cue.from, cue.type, cue.payload);
  }
}

}  // namespace dmebench
