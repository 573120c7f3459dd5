// The components that global states are made of. A system has few of them, in very many combinations, so each gets a
// number, as in Spin's collapse compression, and each step between them is worked out once.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engines/check/model.hpp"

namespace dmebench::check {

using LocalId = std::uint32_t;
using MessageId = std::uint32_t;
/// All that is in flight to one site.
using InboxId = std::uint32_t;

class ComponentTable {
 public:
  static constexpr InboxId kEmptyInbox = 0;

  struct Message {
    SiteId from = 0;
    SiteId to = 0;
    MessageBytes bytes;
  };
  struct Send {
    SiteId to = 0;
    MessageId message = 0;
  };
  struct Transition {
    LocalId next = 0;
    std::vector<Send> sends;
    /// What the site threw, in which case the rest means nothing.
    std::optional<std::string> failure;
  };
  struct Delivery {
    MessageId message = 0;
    InboxId rest = 0;
  };

  ComponentTable(CheckModel& model, bool reorder);

  /// The number of the state that the model's live copy of the site is in.
  LocalId current(SiteId site);
  [[nodiscard]] const LocalFacts& facts(LocalId local) const { return locals_[local].facts; }
  [[nodiscard]] const Message& message(MessageId id) const { return messages_[id]; }

  const Transition& after_action(LocalId local, std::uint32_t action);
  const Transition& after_message(LocalId local, MessageId message);

  /// The messages that may land next.
  const std::vector<Delivery>& deliveries(InboxId inbox);
  InboxId with_message(InboxId inbox, MessageId message);

  /// An estimate that errs on the high side.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Local {
    SiteId site = 0;
    MessageBytes saved;
    LocalFacts facts;
  };
  struct Inbox {
    /// By sender and then oldest first, or by number if order does not matter, so that equal inboxes look equal.
    std::vector<MessageId> messages;
    /// Filled when first needed.
    std::vector<Delivery> deliveries;
  };
  template <class Value>
  using Memo = boost::unordered_flat_map<std::uint64_t, Value>;

  const Transition& work_out(LocalId local, auto step);
  MessageId number_message(SiteId from, Outgoing outgoing);
  InboxId number_inbox(const std::vector<MessageId>& messages);
  void count_entry(std::size_t contents);

  CheckModel* model_;
  bool reorder_;
  Writer writer_;
  std::size_t bytes_ = 0;

  // Deques, because the search holds references while more are added.
  std::deque<Local> locals_;
  std::deque<Message> messages_;
  std::deque<Inbox> inboxes_;
  std::deque<Transition> transitions_;

  boost::unordered_flat_map<std::pair<SiteId, MessageBytes>, LocalId> local_ids_;
  boost::unordered_flat_map<std::tuple<SiteId, SiteId, MessageBytes>, MessageId> message_ids_;
  boost::unordered_flat_map<std::vector<MessageId>, InboxId> inbox_ids_;
  Memo<const Transition*> after_action_;
  Memo<const Transition*> after_message_;
  Memo<InboxId> with_message_;
};

}  // namespace dmebench::check
