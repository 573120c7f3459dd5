// One encoding for plain aggregates. It is the wire format, and equal bytes are the checker's equal states.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstring>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include "dmebench/site_set.hpp"
#include "dmebench/types.hpp"

namespace dmebench {

/// A byte buffer that keeps its storage between uses.
class Writer {
 public:
  /// Starts again, leaving `headroom` bytes at the front for the caller to fill.
  void reset(std::size_t headroom = 0) {
    size_ = 0;
    extend(headroom);
  }
  void assign(Bytes bytes) {
    size_ = 0;
    append(bytes.data(), bytes.size());
  }
  void append(const void* data, std::size_t size) {
    if (size != 0) std::memcpy(extend(size), data, size);
  }
  [[nodiscard]] std::byte* data() { return storage_.data(); }
  [[nodiscard]] Bytes bytes() const { return {storage_.data(), size_}; }

 private:
  std::byte* extend(std::size_t size) {
    if (size_ + size > storage_.size()) [[unlikely]] {
      grow(size_ + size);
    }
    return storage_.data() + std::exchange(size_, size_ + size);
  }
  [[gnu::cold, gnu::noinline]] void grow(std::size_t size) { storage_.resize(2 * size); }

  std::vector<std::byte> storage_;
  std::size_t size_ = 0;
};

class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  void take(void* data, std::size_t size) {
    if (size != 0) std::memcpy(data, take(size).data(), size);
  }
  Bytes take(std::size_t size) {
    if (size > rest_.size()) throw std::length_error("a message is shorter than its type");
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }
  [[nodiscard]] Bytes rest() const { return rest_; }

 private:
  Bytes rest_;
};

namespace detail {

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Duration>;
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept Pair = std::is_same_v<T, std::pair<typename T::first_type, typename T::second_type>>;
template <class T>
concept Container = std::ranges::range<T> && requires(T& container) { container.clear(); };
template <class T>
concept Resizable = Container<T> && requires(T& container) { container.resize(0); };
template <class T>
concept ScalarArray = Resizable<T> && std::ranges::contiguous_range<T> && Scalar<typename T::value_type>;
template <class T>
concept Map = Container<T> && requires { typename T::mapped_type; };
template <class T>
concept Set = Container<T> && !Map<T> && requires { typename T::key_type; };
template <class T>
concept Hashed = requires { typename T::hasher; };

using Length = std::uint32_t;

/// For a type that is nothing of the above. If it is no struct either, this is the first error that its author sees.
template <class T>
constexpr bool has_fields() {
  static_assert(std::is_aggregate_v<T>,
                "state and messages hold only numbers, enums, optionals, pairs, ordered containers and plain structs: "
                "use std::deque for std::queue, std::set for std::priority_queue, and a struct for std::tuple");
  return std::is_aggregate_v<T> && !std::is_empty_v<T>;
}

}  // namespace detail

template <class T>
void encode(Writer& writer, const T& value) {
  static_assert(!detail::Hashed<T>, "use std::map or std::set: equal hashed containers can differ in order");
  if constexpr (detail::Scalar<T>) {
    writer.append(&value, sizeof value);
  } else if constexpr (std::is_same_v<T, SiteSet>) {
    encode(writer, static_cast<detail::Length>(value.size()));
    value.for_each([&](SiteId site) { encode(writer, site); });
  } else if constexpr (detail::Optional<T>) {
    encode(writer, value.has_value());
    if (value) encode(writer, *value);
  } else if constexpr (detail::Pair<T>) {
    encode(writer, value.first);
    encode(writer, value.second);
  } else if constexpr (detail::ScalarArray<T>) {
    encode(writer, static_cast<detail::Length>(value.size()));
    writer.append(value.data(), value.size() * sizeof(typename T::value_type));
  } else if constexpr (std::ranges::range<T>) {
    if constexpr (detail::Container<T>) encode(writer, static_cast<detail::Length>(value.size()));
    for (const typename T::value_type& element : value) encode(writer, element);
  } else if constexpr (detail::has_fields<T>()) {
    boost::pfr::for_each_field(value, [&](const auto& field) { encode(writer, field); });
  }
}

template <class T>
void decode(Reader& reader, T& value);

template <class T>
[[nodiscard]] T decode(Reader& reader) {
  T value{};
  decode(reader, value);
  return value;
}

namespace detail {

template <class T>
void decode_elements(Reader& reader, T& container, Length length) {
  container.clear();
  for (Length index = 0; index < length; ++index) {
    if constexpr (std::is_same_v<T, SiteSet>) {
      container.insert(decode<SiteId>(reader));
    } else if constexpr (Map<T>) {
      container.insert(container.end(), decode<std::pair<typename T::key_type, typename T::mapped_type>>(reader));
    } else if constexpr (Set<T>) {
      container.insert(container.end(), decode<typename T::value_type>(reader));
    } else {
      container.push_back(decode<typename T::value_type>(reader));
    }
  }
}

}  // namespace detail

/// Overwrites `value`, reusing the storage that it has.
template <class T>
void decode(Reader& reader, T& value) {
  if constexpr (detail::Scalar<T>) {
    reader.take(&value, sizeof value);
  } else if constexpr (detail::Optional<T>) {
    if (decode<bool>(reader)) decode(reader, value ? *value : value.emplace(typename T::value_type{}));
    else value.reset();
  } else if constexpr (detail::Pair<T>) {
    decode(reader, value.first);
    decode(reader, value.second);
  } else if constexpr (detail::ScalarArray<T>) {
    value.resize(decode<detail::Length>(reader));
    reader.take(value.data(), value.size() * sizeof(typename T::value_type));
  } else if constexpr (detail::Container<T> || std::is_same_v<T, SiteSet>) {
    detail::decode_elements(reader, value, decode<detail::Length>(reader));
  } else if constexpr (std::ranges::range<T>) {
    for (auto& element : value) decode(reader, element);
  } else if constexpr (detail::has_fields<T>()) {
    boost::pfr::for_each_field(value, [&](auto& field) { decode(reader, field); });
  }
}

}  // namespace dmebench
