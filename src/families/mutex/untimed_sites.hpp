#pragma once

#include <deque>

#include "experiment/message_queue.hpp"
#include "node/lock_node.hpp"

namespace dmebench::mutex {

/// Every site's LockNode in one process, with no clock. Messages land in the order in which they were sent.
class UntimedSites {
 public:
  struct Site {
    static constexpr std::size_t kHeadroom = sizeof(MessageType);

    Site(SiteId id, const MutexInfo& algorithm, const Setup& setup, MessageQueue& queue)
        : self(id), in_flight(&queue), node(algorithm, id, setup, *this) {}

    void send(SiteId to, MessageType type, Writer& draft) const {
      *draft.data() = std::byte{type};
      in_flight->push({{}, self, to, Traffic::protocol}, draft.bytes());
    }

    SiteId self;
    MessageQueue* in_flight;
    LockNode<Site> node;
  };

  UntimedSites(const MutexInfo& algorithm, const Setup& setup) {
    for (SiteId site = 0; site < setup.sites; ++site)
      sites_.emplace_back(site, algorithm, setup, in_flight_).node.start();
  }

  LockNode<Site>& operator[](SiteId site) { return sites_[site].node; }

  /// Says whether a message was in flight.
  bool deliver_one() {
    if (in_flight_.next_due() == kNever) return false;
    in_flight_.pop([this](const MessageQueue::Envelope& envelope, Bytes body) {
      sites_[envelope.to].node.receive(envelope.from, static_cast<MessageType>(body[0]), body.subspan(1));
    });
    return true;
  }

 private:
  MessageQueue in_flight_;
  std::deque<Site> sites_;
};

}  // namespace dmebench::mutex
