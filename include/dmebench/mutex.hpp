// All that the author of a mutex algorithm includes. docs/extending.md is the guide.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "dmebench/mutex_algorithm.hpp"
#include "dmebench/origin.hpp"
#include "dmebench/site_queue.hpp"
#include "dmebench/site_set.hpp"

namespace dmebench {

/// An algorithm's view of its site.
template <class... Messages>
class Protocol : public Sender<Messages...> {
 public:
  explicit Protocol(MutexLink& link) : Sender<Messages...>(link), link_(&link) {}

  [[nodiscard]] const Setup& setup() const { return link_->setup(); }
  /// Grants this site's request. release() is called when it leaves.
  void enter() { link_->enter(); }
  /// For algorithms of the one-sided class, whose handlers block.
  [[nodiscard]] RemoteMemory& memory() const { return link_->memory(); }

 private:
  MutexLink* link_;
};

namespace detail {

template <class Algorithm>
concept Requests = requires(Algorithm algorithm, typename Algorithm::Site site) { algorithm.request(site); };
template <class Algorithm>
concept Releases = requires(Algorithm algorithm, typename Algorithm::Site site) { algorithm.release(site); };

template <class Algorithm>
class MutexAdapter final : public MutexAlgorithm {
  static_assert(Requests<Algorithm>, "a mutex algorithm needs `void request(Site& site)`");
  static_assert(Releases<Algorithm>, "a mutex algorithm needs `void release(Site& site)`");

 public:
  explicit MutexAdapter(MutexLink& link) : site_(link) {
    if constexpr (requires { algorithm_.init(site_); }) algorithm_.init(site_);
  }

  void start() override {
    if constexpr (requires { algorithm_.start(site_); }) algorithm_.start(site_);
  }
  void request() override {
    if constexpr (Requests<Algorithm>) algorithm_.request(site_);
  }
  void receive(SiteId from, MessageType type, Bytes payload) override {
    inbox_.open(type, payload, [&](auto& message) { handle(algorithm_, site_, from, message); });
  }
  void release() override {
    if constexpr (Releases<Algorithm>) algorithm_.release(site_);
  }

  [[nodiscard]] std::optional<Stamp> stamp() const override {
    if constexpr (requires { algorithm_.stamp(); }) return algorithm_.stamp();
    else return std::nullopt;
  }
  [[nodiscard]] std::optional<Awaited> awaited() const override {
    if constexpr (requires { algorithm_.awaiting(site_); }) return algorithm_.awaiting(site_);
    else return std::nullopt;
  }

  void save(Writer& writer) const override { encode(writer, algorithm_); }
  void load(Reader& reader) override { decode(reader, algorithm_); }
  [[nodiscard]] std::vector<Field> state() const override { return describe_fields(algorithm_); }

 private:
  typename Algorithm::Site site_;
  Algorithm algorithm_{};
  typename Algorithm::Site::Receiver inbox_;
};

template <class Algorithm>
MutexInfo complete_info(MutexInfo info) {
  info.make = [](MutexLink& link) -> std::unique_ptr<MutexAlgorithm> {
    return std::make_unique<MutexAdapter<Algorithm>>(link);
  };
  info.message_names = Algorithm::Site::Receiver::names();
  info.message_fields = &Algorithm::Site::Receiver::fields;
  return info;
}

}  // namespace detail

/// Adds an algorithm to the catalogue: `const bool kRegistered = register_mutex<Mine>({.name = "mine"});`
template <class Algorithm>
bool register_mutex(MutexInfo info) {
  detail::note_origin();
  mutex_catalogue().push_back(detail::complete_info<Algorithm>(std::move(info)));
  return true;
}

}  // namespace dmebench
