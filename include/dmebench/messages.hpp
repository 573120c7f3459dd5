// Typed messages over a link that carries bytes. Mutex algorithms and deadlock detectors both build on it.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "dmebench/codec.hpp"
#include "dmebench/describe.hpp"
#include "dmebench/types.hpp"

namespace dmebench {

/// A message's place in its protocol's list of types.
using MessageType = std::uint8_t;

/// Where a site's messages go. Whatever drives an algorithm implements it.
class Link : Pinned {
 public:
  /// Every draft starts with `headroom` free bytes, so that a header can be added without a copy.
  Link(SiteId self, SiteId count, std::size_t headroom = 0) : self_(self), count_(count), headroom_(headroom) {}
  virtual ~Link() = default;

  [[nodiscard]] SiteId self() const { return self_; }
  [[nodiscard]] SiteId count() const { return count_; }

  /// Starts a message. It may then be posted any number of times.
  Writer& new_draft() {
    draft_.reset(headroom_);
    return draft_;
  }

  void post(SiteId to, MessageType type) {
    if (to < 0 || to >= count_) [[unlikely]] {
      reject(to);
    }
    transmit(to, type, draft_);
  }

 private:
  /// Only queues or sends the draft: it never calls back into the algorithm.
  virtual void transmit(SiteId to, MessageType type, Writer& draft) = 0;

  [[noreturn, gnu::noinline]] void reject(SiteId to) const {
    throw std::out_of_range("it sent to site " + std::to_string(to) + ", but the sites are 0 to " +
                            std::to_string(count_ - 1));
  }

  SiteId self_;
  SiteId count_;
  std::size_t headroom_;
  Writer draft_;
};

/// The receiving half of a protocol: a reused slot for each message type.
template <class... Messages>
class Inbox {
 public:
  /// Decodes the message and passes it to `handle`, which may take its contents.
  void open(MessageType type, Bytes payload, auto handle) {
    if constexpr (sizeof...(Messages) > 0) {
      boost::mp11::mp_with_index<sizeof...(Messages)>(type, [&](auto index) {
        Reader reader(payload);
        decode(reader, std::get<index>(slots_));
        handle(std::get<index>(slots_));
      });
    }
  }

  [[nodiscard]] static std::vector<std::string> names() { return {type_name<Messages>()...}; }

  [[nodiscard]] static std::vector<Field> fields(MessageType type, Bytes payload) {
    std::vector<Field> result;
    Inbox().open(type, payload, [&](const auto& message) { result = describe_fields(message); });
    return result;
  }

 private:
  std::tuple<Messages...> slots_;
};

/// The sending half of a protocol.
template <class... Messages>
class Sender {
 public:
  using MessageList = boost::mp11::mp_list<Messages...>;
  using Receiver = Inbox<Messages...>;

  explicit Sender(Link& link) : link_(&link) {}

  [[nodiscard]] SiteId self() const { return link_->self(); }
  [[nodiscard]] SiteId count() const { return link_->count(); }

  /// A message to oneself is free, and is handled after the current handler returns.
  template <class Message>
  void send(SiteId to, const Message& message) {
    link_->post(to, draft(message));
  }

  /// Sends to every other site.
  template <class Message>
  void broadcast(const Message& message) {
    const MessageType type = draft(message);
    for (SiteId to = 0; to < count(); ++to) {
      if (to != self()) link_->post(to, type);
    }
  }

 private:
  template <class Message>
  MessageType draft(const Message& message) {
    static_assert(boost::mp11::mp_contains<MessageList, Message>::value,
                  "this message type is missing from the list in `using Site = ...<...>`");
    encode(link_->new_draft(), message);
    return boost::mp11::mp_find<MessageList, Message>::value;
  }

  Link* link_;
};

namespace detail {

template <class Algorithm, class Message>
concept Handles = requires(Algorithm algorithm, typename Algorithm::Site site, Message message) {
  algorithm.on(site, SiteId{}, message);
};

/// Calls the algorithm's handler, or fails to compile with the message's type in the first lines of the error.
template <class Algorithm, class Message>
void handle(Algorithm& algorithm, typename Algorithm::Site& site, SiteId from, Message& message) {
  static_assert(Handles<Algorithm, Message>,
                "a message has no handler: add `void on(Site& site, SiteId from, const Message& message)`");
  if constexpr (Handles<Algorithm, Message>) algorithm.on(site, from, message);
}

}  // namespace detail
}  // namespace dmebench
