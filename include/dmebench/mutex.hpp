// All that the author of a mutex algorithm includes. docs/extending.md is the guide.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "dmebench/hooks.hpp"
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
concept Initialises = requires(Algorithm algorithm, const typename Algorithm::Site site) { algorithm.init(site); };
template <class Algorithm>
concept Starts = requires(Algorithm algorithm, typename Algorithm::Site site) { algorithm.start(site); };
template <class Algorithm>
concept Stamps = requires(const Algorithm algorithm) {
  { algorithm.stamp() } -> std::convertible_to<std::optional<Stamp>>;
};
template <class Algorithm>
concept Awaits = requires(const Algorithm algorithm, const typename Algorithm::Site site) {
  { algorithm.awaiting(site) } -> std::convertible_to<std::optional<Awaited>>;
};

DMEBENCH_DEFINES_HOOK(DefinesInit, init);
DMEBENCH_DEFINES_HOOK(DefinesStart, start);
DMEBENCH_DEFINES_HOOK(DefinesStamp, stamp);
DMEBENCH_DEFINES_HOOK(DefinesAwaiting, awaiting);

template <class Algorithm>
class MutexAdapter final : public MutexAlgorithm {
  static_assert(Requests<Algorithm>, "a mutex algorithm needs `void request(Site& site)`");
  static_assert(Releases<Algorithm>, "a mutex algorithm needs `void release(Site& site)`");
  static_assert(Initialises<Algorithm> || !DefinesInit<Algorithm>,
                "write `void init(const Site& site)`: it may not send, so do that in `void start(Site& site)`");
  static_assert(Starts<Algorithm> || !DefinesStart<Algorithm>, "write `void start(Site& site)`");
  static_assert(Stamps<Algorithm> || !DefinesStamp<Algorithm>, "write `std::optional<Stamp> stamp() const`");
  static_assert(Awaits<Algorithm> || !DefinesAwaiting<Algorithm>, "write `Awaited awaiting(const Site& site) const`");

 public:
  explicit MutexAdapter(MutexLink& link) : site_(link) {
    if constexpr (Initialises<Algorithm>) algorithm_.init(std::as_const(site_));
  }

  void start() override {
    if constexpr (Starts<Algorithm>) algorithm_.start(site_);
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
    if constexpr (Stamps<Algorithm>) return algorithm_.stamp();
    else return std::nullopt;
  }
  [[nodiscard]] std::optional<Awaited> awaited() const override {
    if constexpr (Awaits<Algorithm>) return algorithm_.awaiting(site_);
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
