#include "engines/check/component_table.hpp"

#include <algorithm>

namespace dmebench::check {
namespace {

/// Looks up a pair of numbers, and calls `compute` the first time.
auto remembered(auto& memo, std::uint32_t first, std::uint32_t second, auto compute) {
  const std::uint64_t key = (std::uint64_t{first} << 32) | second;
  const auto known = memo.find(key);
  if (known != memo.end()) [[likely]] {
    return known->second;
  }
  return memo.emplace(key, compute()).first->second;
}

}  // namespace

ComponentTable::ComponentTable(CheckModel& model, bool reorder) : model_(&model), reorder_(reorder) {
  number_inbox({});
}

LocalId ComponentTable::current(SiteId site) {
  writer_.reset();
  model_->save(site, writer_);
  MessageBytes saved(writer_.bytes().begin(), writer_.bytes().end());
  const auto [entry, fresh] = local_ids_.try_emplace({site, saved}, static_cast<LocalId>(locals_.size()));
  if (fresh) {
    count_entry(saved.size());
    locals_.push_back({site, std::move(saved), model_->facts(site)});
  }
  return entry->second;
}

const ComponentTable::Transition& ComponentTable::work_out(LocalId local, auto step) {
  const SiteId site = locals_[local].site;
  Reader reader(locals_[local].saved);
  model_->load(site, reader);
  Transition& transition = transitions_.emplace_back();
  try {
    for (Outgoing& sent : step(site)) transition.sends.push_back({sent.to, number_message(site, std::move(sent))});
    transition.next = current(site);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    transition.failure = error.what();
  }
  count_entry(transition.sends.size() * sizeof(Send));
  return transition;
}

const ComponentTable::Transition& ComponentTable::after_action(LocalId local, std::uint32_t action) {
  return *remembered(after_action_, local, action,
                     [&] { return &work_out(local, [&](SiteId site) { return model_->act(site, action); }); });
}

const ComponentTable::Transition& ComponentTable::after_message(LocalId local, MessageId message) {
  return *remembered(after_message_, local, message, [&] {
    const Message& arrived = messages_[message];
    return &work_out(local, [&](SiteId site) { return model_->deliver(site, arrived.from, arrived.bytes); });
  });
}

const std::vector<ComponentTable::Delivery>& ComponentTable::deliveries(InboxId inbox) {
  auto& [messages, deliveries] = inboxes_[inbox];
  if (!deliveries.empty()) return deliveries;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    if (index > 0 && (reorder_ ? messages[index - 1] == messages[index]
                               : messages_[messages[index - 1]].from == messages_[messages[index]].from)) {
      continue;
    }
    std::vector<MessageId> rest = messages;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(index));
    deliveries.push_back({messages[index], number_inbox(rest)});
  }
  return deliveries;
}

InboxId ComponentTable::with_message(InboxId inbox, MessageId message) {
  return remembered(with_message_, inbox, message, [&] {
    const auto rank = [&](MessageId id) { return reorder_ ? id : static_cast<MessageId>(messages_[id].from); };
    std::vector<MessageId> messages = inboxes_[inbox].messages;
    messages.insert(std::ranges::upper_bound(messages, rank(message), {}, rank), message);
    bytes_ += 4 * sizeof(Memo<InboxId>::value_type);
    return number_inbox(messages);
  });
}

MessageId ComponentTable::number_message(SiteId from, Outgoing outgoing) {
  const auto [entry, fresh] =
      message_ids_.try_emplace({from, outgoing.to, outgoing.bytes}, static_cast<MessageId>(messages_.size()));
  if (fresh) {
    count_entry(outgoing.bytes.size());
    messages_.push_back({from, outgoing.to, std::move(outgoing.bytes)});
  }
  return entry->second;
}

InboxId ComponentTable::number_inbox(const std::vector<MessageId>& messages) {
  const auto [entry, fresh] = inbox_ids_.try_emplace(messages, static_cast<InboxId>(inboxes_.size()));
  if (fresh) {
    count_entry(messages.size() * sizeof(Delivery));
    inboxes_.push_back({messages, {}});
  }
  return entry->second;
}

/// Contents are held twice, as a key and as a value. The rest is headers, and spare room in the hash tables.
void ComponentTable::count_entry(std::size_t contents) {
  constexpr std::size_t kOverhead = 256;
  bytes_ += kOverhead + (2 * contents);
}

}  // namespace dmebench::check
