// Makes any algorithm recover: each generation that Membership installs runs a fresh instance of it, among the live
// sites. That elects a coordinator, closes a ring and starts exactly one token, and messages of old generations drop.
#pragma once

#include "membership.hpp"

namespace dmebench {

std::unique_ptr<MutexAlgorithm> make_recovering(MutexLink& link, const MutexInfo& base, Arrange arrange);
std::vector<Field> recovering_message_fields(const MutexInfo& base, MessageType type, Bytes payload);

template <class Base, Arrange kArrange = arrange_majority>
MutexInfo recovering_info(MutexInfo info) {
  static const MutexInfo kBase = detail::complete_info<Base>({});
  const std::vector<std::string> recovery_names = Membership::Site::Receiver::names();
  info.needs_fifo = true;
  info.recovery_message_types = recovery_names.size();
  info.make = [](MutexLink& link) { return make_recovering(link, kBase, kArrange); };
  info.message_names = kBase.message_names;
  info.message_names.insert(info.message_names.end(), recovery_names.begin(), recovery_names.end());
  info.message_fields = [](MessageType type, Bytes payload) { return recovering_message_fields(kBase, type, payload); };
  return info;
}

/// Adds NAME-ft, which has the class and the costs of its base.
template <class Base>
bool register_recovering(MutexInfo info) {
  info.name += "-ft";
  info.credit.clear();
  info.group = MutexGroup::recovering;
  mutex_catalogue().push_back(recovering_info<Base>(std::move(info)));
  return true;
}

}  // namespace dmebench
